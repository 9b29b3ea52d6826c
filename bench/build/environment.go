package build

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
)

var (
	// buildVariables change what is compiled, and nothing at run time.
	buildVariables = strings.Fields(
		"GOFLAGS GOEXPERIMENT GOTOOLCHAIN CGO_ENABLED GOFIPS140 GOAMD64 GOARM64 GOARM GO386 GOPPC64 GORISCV64",
	)
	runVariables = strings.Fields("GOGC GOMEMLIMIT GODEBUG GOMAXPROCS")
)

func runTimeSettings(env []string) []string {
	return slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(env), func(setting string) bool {
		return slices.Contains(buildVariables, nameOf(setting))
	})))
}

// Environment returns the settings that bear on a measurement. With building set, those of the go command count too.
func Environment(ctx context.Context, building bool) map[string]string {
	env := map[string]string{}
	for _, name := range runVariables {
		env[name] = os.Getenv(name)
	}
	if building {
		text, _ := command{}.run(
			ctx,
			"go",
			append([]string{"env", "-json"}, buildVariables...)...) // building will report a broken go command
		_ = json.Unmarshal(text, &env)
	} else if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if slices.Contains(buildVariables, setting.Key) || setting.Key == "-gcflags" || setting.Key == "-tags" {
				env[setting.Key] = setting.Value
			}
		}
	}
	for name, value := range env {
		env[name] = strings.TrimPrefix(PublicSetting(name+"="+value), name+"=")
	}
	maps.DeleteFunc(env, func(_, value string) bool { return value == "" })
	return env
}

// BuildsLikeItself reports whether the go command would compile code as this very program was compiled.
func (b *Builder) BuildsLikeItself(ctx context.Context) bool {
	tree, own, now := Tree(), Environment(ctx, false), Environment(ctx, true)
	for _, name := range append(slices.Clone(buildVariables), "-gcflags", "-tags") {
		// Flags that come from GOFLAGS will be used again.
		if own[name] != "" && own[name] != now[name] && !strings.Contains(now["GOFLAGS"], name+"="+own[name]) {
			return false
		}
	}
	return b.learnToolchain(ctx, tree, "") == nil && strings.HasPrefix(runtime.Version(), tree.GoVersion)
}
