package contest

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/assay/assay/internal/nn/kernel"
)

// Machine names what the figures were measured on.
func Machine() string {
	return fmt.Sprintf("%s, %d cores, %s kernels, %s", processor(), runtime.GOMAXPROCS(0), kernel.Name(), runtime.Version())
}

// processor returns the name that Linux gives it, with the numbers that tell generations apart under a hypervisor.
func processor() string {
	fields := LinuxFields("/proc/cpuinfo")
	if fields["model name"] == "" {
		return runtime.GOOS + "/" + runtime.GOARCH
	}
	return fmt.Sprintf("%s (family %s, model %s)", fields["model name"], fields["cpu family"], fields["model"])
}

// LinuxFields reads a file of "key: value" lines. On another system there are none.
func LinuxFields(path string) map[string]string {
	info, _ := os.ReadFile(path)
	fields := map[string]string{}
	for line := range strings.Lines(string(info)) {
		key, value, _ := strings.Cut(line, ":")
		fields[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	return fields
}
