## Which variables of a LimboAI blackboard may be bound to a property, whose getter a read would run.
## A blackboard does not say, so this goes by its plan, and by the calls in the project's scripts.

const SsCallSite := preload("../../trace/call_site.gd")
const SsOutline := preload("../script/outline.gd")
const SsSource := preload("../script/source.gd")

# A linked variable shares any binding of its target.
const _CALL := "(?i)(?<!func )\\b(?:bind_?var_?to_?property|link_?var)\\b(?:\\(\\s*&?[\"']([^\"']+)[\"']\\s*,)?"
# Among the names, this says that any variable may be bound.
const _ANY := ""

static var _in_project := PackedStringArray()
static var _has_searched := false


## The names that scripts bind. These objects' own may be built into a scene, and so in no file.
static func in_scripts(objects: Array) -> PackedStringArray:
	if not _has_searched:
		_has_searched = true
		_in_project = _in_folder("res://")
	var names := _in_project.duplicate()
	for object: Object in objects:
		var script := SsOutline.script_of(object)
		if script and "::" in script.resource_path:
			names.append_array(SsSource.captures(_CALL, script.source_code))
	return names


## [param names] is what [method in_scripts] gave, and [param plan] is a BlackboardPlan or null.
static func may_be_bound(variable: String, names: PackedStringArray, plan: Object) -> bool:
	if _ANY in names or variable in names:
		return true
	if plan == null:
		return false
	var base: Object = plan.call("get_base_plan")
	return plan.get("binding/" + variable) or plan.get("mapping/" + variable) or may_be_bound(variable, names, base)


static func _in_folder(folder: String) -> PackedStringArray:
	var names := PackedStringArray()
	if folder + "/" == SsCallSite.ADDON:
		return names
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() in ["gd", "cs"]:
			var source := FileAccess.get_file_as_string(folder.path_join(file))
			names.append_array(SsSource.captures(_CALL, source))
		# An export keeps GDScript as tokens, and C# in an assembly.
		if file.get_extension() == "gdc" or (file.get_extension() == "cs" and OS.has_feature("template")):
			names.append(_ANY)
	for below: String in DirAccess.get_directories_at(folder):
		names.append_array(_in_folder(folder.path_join(below)))
	return names
