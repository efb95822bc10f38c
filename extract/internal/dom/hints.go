package dom

// Hint is a placeholder.
type Hint uint32
