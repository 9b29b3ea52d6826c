package runner

import (
	"slices"

	"puzzlebench/bench/host"
	"puzzlebench/bench/results"
	"puzzlebench/bench/runner/schedule"
)

// record writes the pilot's findings, and then the plan, whose presence says that they are whole.
// It returns the samples among them.
func (p *pilot) record(plan *results.Plan) (*results.File, error) {
	for _, unit := range p.Units {
		p.log.Unit(unit)
	}
	for _, warning := range slices.Concat(host.Warnings(), p.Warnings) {
		p.log.Warning(warning)
	}
	for _, c := range p.Cases {
		e := p.estimates[c.Key]
		if e == nil {
			p.log.Outcome(c.Key, p.outcomes[c.Key])
			continue
		}
		p.log.Facts(c.Key, e.facts)
		for _, caution := range slices.Concat(e.cautions, e.collectorCautions()) {
			p.log.Caution(c.Key, caution)
		}
	}
	recorded := p.logLongCalls()
	if err := p.log.Flush(); err != nil {
		return nil, err
	}
	p.folder.Run.Plan = plan
	return recorded, p.folder.SaveRun()
}

// hasSample reports whether the pilot's call of a case serves as its first sample.
// A slow call is too long for any partner to share its luck, so little is lost by its having none.
func (p *pilot) hasSample(e *estimate) bool {
	asPlanned := p.options.Rounds == 0 && p.options.Layouts <= 1 && p.options.Benchtime == "" && e.Build == ""
	if !asPlanned || e.turn.Iterations > 1 || e.warmups > 0 {
		return false
	}
	// Six samples with only five in pairs give a wider interval. That is worth it only for a call of seconds,
	// or away from the headlines.
	return e.Essential && e.iteration >= longRun || p.hasHeadlines && !e.Headline && e.iteration >= schedule.SlowTurn
}

// logLongCalls gives each such sample a round of its own.
func (p *pilot) logLongCalls() *results.File {
	recorded := &results.File{}
	for _, c := range p.Cases {
		e := p.estimates[c.Key]
		if e == nil || !p.hasSample(e) {
			continue
		}
		round := len(recorded.Cells) + 1
		p.log.Round(round, 0, p.spent())
		p.log.Sample(c.Key, e.turn.String(), false)
		times := &results.Samples{Unit: results.TimeUnit, Values: []float64{e.turn.PerOp() / 1e9}, Rounds: []int{round}}
		recorded.Cells = append(recorded.Cells, &results.Cell{
			Name: c.Name, Procs: c.Procs, Config: results.Config{Pkg: c.Package}, Samples: []*results.Samples{times},
		})
	}
	return recorded
}
