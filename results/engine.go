package results

// EngineFacts is what a started engine says of itself.
type EngineFacts struct {
	// Versions maps a library or program to its version.
	Versions map[string]string `json:"versions,omitempty"`
	// Models maps a model's file name to its SHA-256.
	Models map[string]string `json:"models,omitempty"`
	// GPU says that the engine runs on one.
	GPU bool `json:"gpu,omitempty"`
}
