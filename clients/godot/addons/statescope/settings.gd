extends RefCounted
## The project's settings under "statescope/", and the environment variables that override them.

const PREFIX := "statescope/"
const DEFAULTS := {
	"server/url": "http://127.0.0.1:7867",
	"server/token": "",
	"server/certificate_authority": "",
	"server/buffer_kib": 8192,
	"server/wait_for_breakpoints": 0.0,
	"server/flush_timeout": 2.0,
	"debug/record": true,
	"debug/allow_control": true,
	"release/record": false,
	"release/allow_control": false,
	"record/discovery": true,
	"record/values": true,
	"record/source_lines": true,
	"screen/labels": false,
}
const _VARIABLES := {
	"server/url": "STATESCOPE_URL",
	"server/token": "STATESCOPE_TOKEN",
	"server/certificate_authority": "STATESCOPE_CA",
}

var records: bool
var allows_control: bool


func _init(debug_build := OS.is_debug_build()) -> void:
	var build := "debug" if debug_build else "release"
	records = flag(build + "/record")
	allows_control = records and flag(build + "/allow_control")


func text(key: String) -> String:
	var given := OS.get_environment(str(_VARIABLES[key])).strip_edges()
	return given if given else str(_read(key)).strip_edges()


func flag(key: String) -> bool:
	return true if _read(key) else false


func number(key: String) -> float:
	return maxf(str(_read(key)).to_float(), 0.0)


func _read(key: String) -> Variant:
	if ProjectSettings.has_setting(PREFIX + key):
		return ProjectSettings.get_setting_with_override(PREFIX + key)
	return DEFAULTS[key]
