package pqhybrid_test

import (
	"encoding/json"
	"strings"
	"testing"

	pqhybrid "github.com/pqhybrid/pqhybrid/go"
)

func TestFingerprintAsText(t *testing.T) {
	want := pqhybrid.Fingerprint{0: 0xab, 31: 0x01}
	text := "ab" + strings.Repeat("00", 30) + "01"
	for _, spelling := range []string{text, strings.ToUpper(text)} {
		if got := must(pqhybrid.ParseFingerprint(spelling)); got != want || got.String() != text {
			t.Errorf("%s was read as %s", spelling, got)
		}
	}
	for _, bad := range []string{"", text[:16], text + "00", text + "\n", "g" + text[1:]} {
		wantError(t, errorOf(pqhybrid.ParseFingerprint(bad)), pqhybrid.ErrInvalidInput)
	}

	type pins map[pqhybrid.Fingerprint]pqhybrid.Fingerprint
	stored := must(json.Marshal(pins{want: want}))
	wantBytes(t, stored, []byte(`{"`+text+`":"`+text+`"}`))
	var loaded pins
	if err := json.Unmarshal(stored, &loaded); err != nil || loaded[want] != want {
		t.Errorf("JSON was read as %v: %v", loaded, err)
	}
}

func TestFingerprintInTheFirstReleasesJSON(t *testing.T) {
	want := pqhybrid.Fingerprint{0: 0xab, 31: 0x01}
	var got pqhybrid.Fingerprint
	wantError(t, json.Unmarshal(must(json.Marshal([32]byte(want))), &got), nil)
	wantError(t, json.Unmarshal([]byte("null"), &got), nil)
	for _, bad := range []string{`[1, 2]`, `"ab"`, `7`, `{}`} {
		wantError(t, json.Unmarshal([]byte(bad), &got), pqhybrid.ErrInvalidInput)
	}
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
