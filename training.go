package assay

import (
	"io/fs"
	"time"

	"github.com/assay/assay/answer"
	"github.com/assay/assay/steps"
)

// Training holds the settings that every kind of model is trained with.
// The zero value trains a small model from scratch, in memory, and needs no network.
type Training struct {
	// Base is the model to start from: a Hugging Face name, a folder of a BERT, RoBERTa, T5 or Llama model,
	// or the folder of an Assay model, which is then adapted. The default is a new Llama with a vocabulary learnt
	// from the data.
	Base string

	// From is a model folder to start from, in place of Base. To adapt a loaded model, pass its FS.
	From fs.FS

	// Freeze, if set, leaves the base as it is and trains only a head on its states. A frozen model that is adapted stays so.
	Freeze *Freeze `json:",omitzero"`

	// Width, a multiple of 32, and Layers size a model that is trained from scratch. The defaults are 128 and 3.
	Width, Layers int

	// Out is the folder for the model and its checkpoint. It must be new, empty or written by Assay.
	// By default nothing is written.
	Out string

	// Steps and Time are the budget; training ends when either is used up. Time also covers calibration, and
	// preparation up to half of it.
	// If neither is set, Steps is three passes over the data, but at least 200 and at most 5,000.
	Steps int
	Time  time.Duration

	// Seed chooses the first weights, the held-out questions, the batches and dropout.
	// On one machine, the same seed and Steps give the same weights.
	Seed uint64

	// Rate is the peak learning rate. The default is 1.5e-3 from scratch, 3e-4 for T5 and 1e-4 for other bases,
	// and a third of that when an Assay model is adapted.
	Rate float64

	// BatchSize is the number of solutions in a batch; a pair counts as two. The default is 16, or 16 pairs.
	BatchSize int

	// Dropout is the share of cells dropped after each block. The default is 0.1; a negative value means none.
	Dropout float64

	// Precision is that of the matrix products in a training step: "float32", the default, or "bfloat16", which is faster on
	// processors that have instructions for it and means float32 on the others. Weights, sums and scoring stay in float32.
	Precision string `json:",omitzero"`

	// NoEvidence withholds the arithmetic evidence, so that the model reads text alone, as in the papers.
	NoEvidence bool

	// Splitter cuts texts into steps, in training and later in scoring. The default is [steps.Sentences].
	Splitter steps.Splitter

	// Thoughts makes the model read a reasoning model's thoughts as well as its reply, in training and later in scoring.
	// Otherwise they are left out, and so are the labels of steps that lie within them.
	Thoughts bool `json:",omitzero"`

	// Judge labels the samples that have no label, as in [Record.Labels], and reads answers for calibration.
	Judge answer.Judge

	// Validation is the held-out records that choose the checkpoint and the calibration. Their questions are never
	// trained on. The default is a tenth of the questions (15% for a discriminator), at most 500,
	// and none if there are fewer than ten.
	Validation []Record

	// Voting is the rule that calibration starts from, and keeps unless the held-out records clearly favour another.
	// The default is the rule of the model that is adapted, or else the score-weighted vote.
	Voting *Voting

	// CheckpointEvery is the number of steps between checkpoints. The default is a checkpoint every minute.
	CheckpointEvery int

	// Resume goes on from the checkpoint in Out, or starts afresh if nothing was saved.
	Resume bool

	// Progress, if set, is called often, from one goroutine at a time.
	Progress func(Progress)
}

// Freeze holds the settings of training on a frozen base. The base reads each solution once, and its states are kept in a cache
// on disk, where later runs on the same base and text find them. The model's folder names the base, and holds only what was
// trained.
type Freeze struct {
	// TopLayers is how many of the base's last layers are trained too. The cache then holds a state for every token.
	TopLayers int

	// Precision is that in which the base reads the data: "float32", the default, or "int8", which is faster.
	Precision string

	// Cache is the folder of states. The default is assay/states in [os.UserCacheDir].
	Cache string

	// CacheBytes bounds that folder. States that have long gone unused make room, and then solutions that do not fit are left
	// out with a warning. The default is 10 GiB.
	CacheBytes int64

	// Guide, if set, is the folder of a small step verifier, such as verifier.Default().FS(). The head reads its logit for each
	// step, and so learns only what it misses. The model's folder holds a copy. A model that is adapted keeps the guide it has.
	Guide fs.FS

	// Whole puts a copy of the base in the model's folder, which then needs nothing else. A base given as From is always copied.
	Whole bool

	// Generator, if set, is a local generator whose prompt the base reads before each question, in training and later in scoring.
	// If it has the same base, a search can then score from the states that writing has computed.
	Generator Generator `json:"-"`
}

// Progress tells how long work is going.
type Progress struct {
	// Stage is what is being done, such as "training" or "downloading model.safetensors".
	Stage string

	// Done is the share of the stage that is done, in [0,1].
	Done float64

	// Note, if not empty, is something that the user should read, such as a warning. It is sent once, with no stage.
	Note string

	// The rest is set while training. Loss is a moving average. Left is also set while a frozen base reads.
	Step            int
	Loss            float64
	TokensPerSecond float64
	Left            time.Duration

	// Training and HeldOut are the latest measures of the run's history, as in [TrainingPoint], or nil while it has none.
	// Unlike Loss, which is the whole objective, their losses can be compared with each other. They must not be changed.
	Training, HeldOut *Measures `json:",omitzero"`
}

// A TrainingReport tells how a model was trained. It is stored with the model.
type TrainingReport struct {
	Base string  `json:"base"` // "scratch", or the name of the model that training started from
	Loss string  `json:"loss"`
	Rate float64 `json:"rate"`
	Seed uint64  `json:"seed"`

	// LanguageLoss says that the model was also trained to predict the next token.
	LanguageLoss bool `json:"language_loss,omitempty"`

	// Questions were trained on, and HeldOut were kept apart.
	Questions int `json:"questions"`
	HeldOut   int `json:"held_out"`

	Steps   int     `json:"steps"`
	Tokens  int64   `json:"tokens"`
	Seconds float64 `json:"seconds"`

	// Examples counts the texts in the batches, and Truncated those of them that were longer than the model's window.
	// After a resume, both count from there.
	Examples  int `json:"examples"`
	Truncated int `json:"truncated"`

	// BestStep is the step whose weights were kept, for their HeldOutLoss. It is 0 if there was no validation.
	BestStep    int     `json:"best_step"`
	HeldOutLoss float64 `json:"held_out_loss"`

	// Stopped is why training ended: "steps", "time", "interrupted" or "diverged".
	Stopped string `json:"stopped"`
}
