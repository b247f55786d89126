package discriminator

import (
	"slices"

	"github.com/assay/assay"
)

// LabelSteps returns the record with the step labels that follow from what [Compare] returned for it. A wrong sample that
// gave a pair is right up to its first wrong step, wrong there and unlabelled after it. A right sample is right throughout.
// Samples that had step labels keep them.
func LabelSteps(record assay.Record, comparisons []Comparison, settings PairSettings) assay.Record {
	record.Samples = slices.Clone(record.Samples)
	for _, c := range comparisons {
		if s := &record.Samples[c.Sample]; s.StepLabels == nil && c.FirstWrong >= 0 {
			s.Steps, s.StepLabels = c.Steps, make([]assay.Label, len(c.Steps))
			for i := range c.FirstWrong {
				s.StepLabels[i] = assay.Right
			}
			s.StepLabels[c.FirstWrong] = assay.Wrong
		}
	}
	for i := range record.Samples {
		if s := &record.Samples[i]; s.StepLabels == nil && s.Label == assay.Right {
			if len(s.Steps) == 0 {
				s.Steps = settings.Splitter.Split(s.Text)
			}
			s.StepLabels = slices.Repeat([]assay.Label{assay.Right}, len(s.Steps))
		}
	}
	return record
}
