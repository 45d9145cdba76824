extends SceneTree
## Compiles every script of the project. With "-- --settings" it instead adds the settings that make
## errors of Godot's warnings, and of the lack of a type, to override.cfg.

const _WARNINGS := "debug/gdscript/warnings/"
const _STRICTER: Array[String] = [
	"untyped_declaration", "unsafe_property_access", "unsafe_method_access", "unsafe_call_argument", "unsafe_cast",
]


func _initialize() -> void:
	if "--settings" in OS.get_cmdline_user_args():
		_write_settings()
	else:
		print("compiled %d scripts" % _compile("res://"))
	quit()


func _write_settings() -> void:
	var file := FileAccess.open("res://override.cfg", FileAccess.READ_WRITE)
	file.seek_end()
	for property: Dictionary in ProjectSettings.get_property_list():
		var setting: String = property.name
		if not setting.begins_with(_WARNINGS):
			continue
		var level: Variant = ProjectSettings.get_setting(setting)
		if level is int and (level == 1 or setting.get_file() in _STRICTER):
			file.store_line(setting + "=2")
		# By default, the addons folder gets no warnings.
		elif setting.get_file() in ["exclude_addons", "directory_rules"]:
			file.store_line(setting + ("=false" if level is bool else "={}"))


func _compile(folder: String) -> int:
	var count := 0
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd" and load(folder.path_join(file)):
			count += 1
	for below: String in DirAccess.get_directories_at(folder):
		count += _compile(folder.path_join(below))
	return count
