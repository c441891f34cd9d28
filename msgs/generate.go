package msgs

//go:generate go run modnav/internal/msggen
