package pipeline

import "time"

// Retentions returns how long each configured stream keeps its archive, without those that keep it for ever.
func (p *Pipeline) Retentions() map[string]time.Duration {
	ages := map[string]time.Duration{}
	for name, stream := range p.streams {
		if age := Layout(stream).Retention; age > 0 {
			ages[name] = age
		}
	}
	return ages
}
