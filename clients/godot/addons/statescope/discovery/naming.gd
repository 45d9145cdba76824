## Names machines after their owners, and decides which of them share a chart.

const SsOutline := preload("script/outline.gd")
const SsWords := preload("script/words.gd")

const _COMPONENT := SsWords.STATE + SsWords.MACHINE + ["ai", "brain"]

static var _counts := {}
# By instance id, so that all machines of one owner get one name, and the reverse.
static var _names := {}
static var _bearers := {}
static var _titles := {}
static var _prune_at := 256


## The node that a machine at this node works for.
static func owner_of(node: Node) -> Node:
	var parent := node.get_parent()
	if parent == null or parent is Viewport or not _is_component(node):
		return node
	# Past a folder such as "States", but not out of the scene.
	return parent if parent.scene_file_path else owner_of(parent)


## The node's own name; after its parent's, if another owner bears it; or else, as for one like
## "@Node2D@17", its scene's and a counter.
static func name_of(node: Node) -> String:
	var id := node.get_instance_id()
	if not _names.has(id):
		if _names.size() >= _prune_at:
			_forget_freed()
		_names[id] = _unused_name(node)
		_bearers[_names[id]] = id
	return _names[id]


## What follows the name of [param host], the owner, to tell its machines apart: "" for the usual one.
static func suffix(node: Node, host: Node, variables: Array) -> String:
	var parts := PackedStringArray()
	for part: String in ([] if node == host or _is_sole_manager(node) else [_own_name(node)]) + variables:
		# "player_state" says nothing new about a player.
		if not (SsWords.is_generic(part) or SsWords.is_generic(part.to_pascal_case().trim_prefix(kind_of(host)))):
			parts.append("." + part.lstrip("_"))
	return "".join(parts)


## What the node is one of: its scene, its script, or else its name.
static func kind_of(node: Node) -> String:
	if node.scene_file_path:
		return _title(node.scene_file_path)
	var script: Script = node.get_script()
	if script and script_name(script):
		return script_name(script)
	return String(node.name).rstrip("0123456789") if has_real_name(node) else node.get_class()


## Equal for the nodes of one scene or script.
static func origin_of(node: Node) -> String:
	var script: Script = node.get_script()
	if node.scene_file_path or (script and script.resource_path):
		return node.scene_file_path if node.scene_file_path else script.resource_path
	return (node.owner.scene_file_path if node.owner else "") + ":" + kind_of(node)


## Its `class_name` or its file's name. "" for a script that has no file of its own.
static func script_name(script: Script) -> String:
	var path := script.resource_path
	if path.is_empty() or "::" in path:
		return ""
	var memo := SsOutline.of(script).memo
	if not memo.has("name"):
		var global_name: Variant = SsOutline.class_paths().find_key(path)
		memo.name = global_name if global_name else _title(path)
	return memo.name


## The name of the object's script or inner class.
static func object_name(object: Object) -> String:
	var script: Script = object.get_script()
	if script is GDScript and script.resource_path.is_empty() and script.source_code.is_empty():
		return str(inst_to_dict(object).get("@subpath")).get_file()
	return script_name(script) if script and script_name(script) else object.get_class()


static func _title(path: String) -> String:
	if not _titles.has(path):
		_titles[path] = path.get_file().get_basename().to_pascal_case()
	return _titles[path]


static func has_real_name(node: Node) -> bool:
	return not (node.name.is_empty() or String(node.name).begins_with("@"))


static func _is_component(node: Node) -> bool:
	if node is AnimationTree:
		return true
	var own := _own_name(node)
	var is_named := SsWords.any(own, _COMPONENT)
	if node is CanvasItem or node.is_class("Node3D"):
		# A "SlotMachine" is a thing in the game, and a "StateMachine" is not.
		return is_named and (SsWords.is_generic(own) or "StateMachine" in own.to_pascal_case())
	return is_named


static func _own_name(node: Node) -> String:
	return String(node.name) if has_real_name(node) else kind_of(node)


static func _is_sole_manager(node: Node) -> bool:
	var own := _own_name(node)
	if SsWords.is_generic(own):
		return true
	return SsWords.any(own, SsWords.MACHINE) and not node.get_parent().get_children().any(
		func(other: Node) -> bool: return other != node and SsWords.any(other.name, SsWords.MACHINE)
	)


static func _unused_name(node: Node) -> String:
	if has_real_name(node):
		if not _is_borne(node.name):
			return node.name
		var parent := node.get_parent()
		if parent and not parent is Viewport and has_real_name(parent):
			var longer := "%s/%s" % [parent.name, node.name]
			if not _is_borne(longer):
				return longer
	var kind := kind_of(node)
	_counts[kind] = _counts.get(kind, 0) + 1
	return "%s/%d" % [kind, _counts[kind]]


static func _is_borne(name: String) -> bool:
	var id: int = _bearers.get(name, 0)
	var node := instance_from_id(id) as Node
	var above := node
	while above and not above.is_queued_for_deletion():
		above = above.get_parent()
	return node != null and above == null


static func _forget_freed() -> void:
	for id: int in _names.keys():
		if not is_instance_id_valid(id):
			if _bearers.get(_names[id]) == id:
				_bearers.erase(_names[id])
			_names.erase(id)
	_titles.clear()
	_prune_at = 256 + 2 * _names.size()
