// Package native finds the prefix that holds the native libraries, Tesseract's languages and the models.
package native

/*
#cgo LDFLAGS: -ltesseract -ldl
#define _GNU_SOURCE
#include <dlfcn.h>

extern const char *TessVersion(void);

static const char *tesseract_library(void) {
	Dl_info info;
	return dladdr((void *)TessVersion, &info) ? info.dli_fname : "";
}
*/
import "C"

import "path/filepath"

// Path joins elem to the prefix. The prefix is wherever the loader found Tesseract, so it needs no environment
// variable and follows an installation that was moved.
func Path(elem ...string) string {
	prefix := filepath.Dir(filepath.Dir(filepath.Clean(C.GoString(C.tesseract_library()))))
	return filepath.Join(append([]string{prefix}, elem...)...)
}
