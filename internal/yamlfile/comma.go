package yamlfile

import (
	"fmt"
	"log"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

var withDecimalComma = regexp.MustCompile(`^[-+]?\d+,\d+([eE][-+]?\d+)?$`)

// decimalComma returns two items of a list of numbers that may have been meant as one, as in [1,5, 0]: they have no
// space between them, though others do. It returns "" if there are none.
func (v Value) decimalComma() string {
	suspect, spaced := "", false
	var before *yaml.Node
	for _, item := range v.node.Content {
		if _, err := strconv.ParseFloat(item.Value, 64); err != nil {
			return ""
		}
		if before != nil {
			joined := before.Value + "," + item.Value
			tight := item.Line == before.Line && item.Column == before.Column+len(before.Value)+1
			spaced = spaced || !tight
			if tight && suspect == "" && withDecimalComma.MatchString(joined) {
				suspect = joined
			}
		}
		before = item
	}
	if !spaced {
		return ""
	}
	return suspect
}

// commaAdvice ends a sentence about a list. It is empty unless the list seems to have a decimal comma.
func (v Value) commaAdvice() string {
	suspect := v.decimalComma()
	if suspect == "" {
		return ""
	}
	return fmt.Sprintf("; if %.40s is one number, write %.40s", suspect, strings.Replace(suspect, ",", ".", 1))
}

// remarkOnCommas tells the standard log how such a list was read. The file is valid, so it is no fault.
func (v Value) remarkOnCommas() {
	advice := v.commaAdvice()
	if advice == "" {
		return
	}
	var items []string
	for _, item := range v.node.Content {
		items = append(items, item.Value)
	}
	cause := fmt.Sprintf("is read as the %d numbers [%.200s]%s", len(items), strings.Join(items, ", "), advice)
	log.Print(&Error{File: v.doc.name, Line: v.line, Key: v.key, Cause: cause})
}
