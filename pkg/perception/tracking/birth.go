package tracking

// discover starts a track on each run of pieces that has none, if it is small and has moved or may be a leg.
func (t *Tracker) discover() {
	unpaired := false // the latest track is new, and on one leg
	for first, end := 0, 1; end <= len(t.pieces); end++ {
		from := &t.pieces[first]
		if end < len(t.pieces) && t.pieces[end].segment == from.segment && (t.pieces[end].owner == nil) == (from.owner == nil) {
			continue
		}
		s := *from.segment
		if s.owned { // one mover may be stepping out from behind another
			s.points = s.points[from.from:t.pieces[end-1].to]
			s.width, s.whole = max(s.length(), widestLegs), false
		}
		first = end
		if from.owner != nil || !t.deservesTrack(&s) {
			continue
		}
		k := newTrack(&t.now, &s)
		k.fresh = !t.past.stood(&t.now, s.points)
		if last := len(t.tracks) - 1; unpaired && k.legged() && within(k.position, t.tracks[last].position, 2*PersonRadius) {
			k.position = k.position.Lerp(t.tracks[last].position, 0.5)
			k.origin = k.position
			t.tracks[last], unpaired = k, false
			continue
		}
		t.tracks, unpaired = append(t.tracks, k), k.legged()
	}
}

func (t *Tracker) deservesTrack(s *segment) bool {
	if len(s.points) < fewestHits || len(t.tracks) == mostTracks || s.length() > 3*largestRadius {
		return false
	}
	leg := t.PeopleAbout() && (s.whole || t.InCrowd()) && s.width > thinnestLeg && s.width < widestLegs
	return leg || t.past.moved(&t.now, s.points) != noEvidence && !t.past.stood(&t.now, s.points)
}
