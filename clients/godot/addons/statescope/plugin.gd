@tool
extends EditorPlugin
## Adds the autoload, the project settings and the menu item.

const SsAddress := preload("link/address.gd")
const SsLauncher := preload("editor/launcher.gd")
const SsSettings := preload("settings.gd")

const _AUTOLOAD := "Statescope"
const _MENU_ITEM := "Open Statescope Dashboard"
# The user's own, so that no project can name a program for the editor to run.
const _PROGRAM_SETTING := "statescope/program"

var _launcher: SsLauncher


func _enable_plugin() -> void:
	if not ProjectSettings.has_setting("autoload/" + _AUTOLOAD):
		add_autoload_singleton(_AUTOLOAD, "res://addons/statescope/statescope.gd")


func _disable_plugin() -> void:
	remove_autoload_singleton(_AUTOLOAD)


func _enter_tree() -> void:
	for key: String in SsSettings.DEFAULTS:
		var setting := SsSettings.PREFIX + key
		if not ProjectSettings.has_setting(setting):
			ProjectSettings.set_setting(setting, SsSettings.DEFAULTS[key])
		ProjectSettings.set_initial_value(setting, SsSettings.DEFAULTS[key])
		ProjectSettings.set_as_basic(setting, true)
	var editor := EditorInterface.get_editor_settings()
	if not editor.has_setting(_PROGRAM_SETTING):
		editor.set_setting(_PROGRAM_SETTING, "")
	editor.add_property_info({name = _PROGRAM_SETTING, type = TYPE_STRING, hint = PROPERTY_HINT_GLOBAL_FILE})
	_launcher = SsLauncher.new()
	add_child(_launcher)
	add_tool_menu_item(_MENU_ITEM, _open_dashboard)


func _exit_tree() -> void:
	remove_tool_menu_item(_MENU_ITEM)
	_launcher.queue_free()


func _open_dashboard() -> void:
	var address := SsAddress.new(SsSettings.new().text("server/url"))
	var program := str(EditorInterface.get_editor_settings().get_setting(_PROGRAM_SETTING))
	var fault := await _launcher.reach(address, program)
	if fault.is_empty():
		OS.shell_open(address.dashboard())
		return
	var dialog := AcceptDialog.new()
	dialog.title = "Statescope"
	dialog.dialog_text = fault
	dialog.confirmed.connect(dialog.queue_free)
	dialog.canceled.connect(dialog.queue_free)
	EditorInterface.popup_dialog_centered(dialog)
