package sweep

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"ocrsweep/engines"
	"ocrsweep/engines/catalogue"
	"ocrsweep/results"
)

// armText is an arm as users write it: [NAME=]SPEC[@setting=value]...
type armText struct {
	name, spec string
	settings   [][2]string
}

var (
	shortName    = regexp.MustCompile(`^([^:@=]+)=`)
	settingStart = regexp.MustCompile(`@([a-z_-]+)=`)
)

// splitArm takes an @ that starts no setting for a part of the SPEC, as in a URL, where the SPEC has options.
func splitArm(text string) (arm armText) {
	if name := shortName.FindStringSubmatch(text); name != nil {
		arm.name, text = strings.TrimSpace(name[1]), text[len(name[0]):]
	}
	for _, at := range slices.Backward(settingStart.FindAllStringSubmatchIndex(text, -1)) {
		name := text[at[2]:at[3]]
		if _, known := SettingNamed(name); known || !strings.Contains(text[:at[0]], ":") {
			arm.settings, text = slices.Insert(arm.settings, 0, [2]string{name, text[at[1]:]}), text[:at[0]]
		}
	}
	arm.spec = text
	return arm
}

func (a armText) String() string {
	var text strings.Builder
	text.WriteString(strings.TrimPrefix(a.name+"=", "=") + a.spec)
	for _, setting := range a.settings {
		text.WriteString("@" + setting[0] + "=" + setting[1])
	}
	return text.String()
}

// resolve lays the arm's own settings over those that the experiment fixes, and the defaults.
func (a armText) resolve(fixed results.Variable) (results.Arm, error) {
	arm := results.Arm{Name: cmp.Or(a.name, a.String())}
	name, given, err := engines.ParseSpec(a.spec)
	if err != nil {
		return arm, err
	}
	arm.Settings.Engine = name
	if arm.Settings.Options, err = catalogue.Engines.Resolve(name, given); err != nil {
		return arm, err
	}
	own := map[string]string{}
	for _, pair := range a.settings {
		setting, known := SettingNamed(pair[0])
		if _, twice := own[setting.Name]; !known || twice {
			return arm, fmt.Errorf("arm %q: @%s is unknown or given twice", arm.Name, pair[0])
		}
		own[setting.Name] = pair[1]
	}
	for _, setting := range Settings {
		value, isSet := own[setting.Name]
		if values := setting.Values(fixed); !isSet && len(values) > 0 {
			value = values[0]
		} else if value = cmp.Or(value, setting.Default); value == "" {
			continue
		}
		if err := setting.set(&arm.Settings, value); err != nil {
			return arm, err
		}
	}
	if arm.Settings.ByPage() && arm.Settings.Grid == results.Truth {
		return arm, fmt.Errorf("a table that the finder %s finds has no true grid: leave out grid=truth", arm.Settings.Finder)
	}
	return arm, nil
}

// reach lists the programs that an arm would run and the endpoints that it would call.
func reach(arm results.Settings) (all []string) {
	if kind, err := catalogue.Engines.Named(arm.Engine); err == nil && kind.Outside != nil {
		all = append(all, kind.Outside(arm.Options))
	}
	for _, setting := range Settings {
		if setting.reach != nil {
			all = append(all, setting.reach(setting.of(arm)))
		}
	}
	return slices.DeleteFunc(all, func(what string) bool { return what == "" })
}

// SplitArm takes an ARM apart. Its short name may be empty.
func SplitArm(text string) (name, spec string, settings [][2]string) {
	arm := splitArm(text)
	return arm.name, arm.spec, arm.settings
}
