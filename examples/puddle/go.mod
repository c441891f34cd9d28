module example.com/puddle

go 1.26.0

require modnav v0.0.0

// The module's name has no host, so Go must be told where its source is.
replace modnav => ../..
