package cli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestRenameSaysWhatItDoesAndIsAnAct(t *testing.T) {
	t.Parallel()
	p := newWatchedPlant(t, "")
	p.Send("kiln", `{"t":1}`, `{"t":2}`)
	p.Send("oven", `{"temp":3}`)
	kept := p.keepSeal()

	p.expect(2, "rename device kiln oven", "exists already", "--merge")
	p.expect(0, "rename signal kiln t temp --reason Clearer --by Days",
		`Renamed the signal "t" of device "kiln" to "temp"`)
	p.expect(0, "rename device kiln oven --merge --dry-run", "cannot be undone", "rewrites 1 fact", "Nothing was written")
	p.expect(0, "rename device kiln oven --merge --json", `"merged":true`, `"rewritten_facts":1`)
	p.expect(2, "rename device kiln furnace", `is now called "oven"`)
	p.expect(0, "silence --device kiln --for 1h --reason Relining --json", `"device":"oven"`)
	p.expect(0, "rename list --json", `{"sent_device":"kiln","name":"oven"}`, `"sent_signal":"t","name":"temp"`)
	p.expect(0, "acts --kind rename", "Days (database user ", "Clearer")
	assert.Regexp(t, `(?s)All acts in the period.*rename +Days \(database user .*Clearer`,
		invoke(t, "", "report", "--from=1h", p.configFlag).stdout)
	p.expect(0, "verify "+kept, "Clearer", `device "kiln" into "oven"`)
}
