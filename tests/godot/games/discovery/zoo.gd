extends "../ordered.gd"
## Every shape, variant and decoy, which move only when told to.

const Journal := preload("res://shapes/journal.gd")

var _actors: Array[Node] = []
var _aside: Node


func _ready() -> void:
	Journal.is_open = true
	for shape: String in DirAccess.get_directories_at("res://shapes"):
		_actors.append(_spawn(shape))
	for folder: String in ["variants", "decoys"]:
		for file: String in DirAccess.get_files_at("res://games/discovery/" + folder):
			var node := _add("res://games/discovery/%s/%s" % [folder, file])
			if folder == "variants":
				_actors.append(node)
	if "--no-source" in OS.get_cmdline_user_args():
		_drop_source("res://shapes")
		_drop_source("res://games/discovery")


func order_advance(count: int) -> void:
	for _turn: int in count:
		for actor: Node in _actors:
			actor.call("advance")
		await _rest()


func order_journal() -> String:
	await _rest()
	return JSON.stringify(Journal.entries)


## What an observer could have disturbed.
func order_traces() -> String:
	var guard: Object = $Knight/StateChart/Root/Awake/Legs/Standing/OnWalk.get("guard")
	return JSON.stringify({
		getter = $WithSetter.get("reads") + $Wolf.get("sniffs"), guard = guard.get("evaluations"),
		nodes = find_children("*", "", true, false).size(),
		running = $Crate.find_children("*").filter(func(node: Node) -> bool: return node.get("is_running") == true).size(),
		target = $Guard/StateMachine/Combat/Chase.get("target"),
	})


## Frees every actor, and answers how many of the objects that they held are still alive.
func order_free() -> int:
	var held: Array[WeakRef] = [
		weakref($Merchant.get("brain")), weakref($Crate/Quiet.get("coordinator")), weakref($Factory.get("current_state")),
		weakref($Dancer/AnimationTree.get("parameters/playback")),
	]
	for child: Node in get_children():
		child.queue_free()
	await _rest()
	return held.filter(func(each: WeakRef) -> bool: return each.get_ref() != null).size()


func order_spawn(count: int) -> void:
	for _each: int in count:
		_spawn("manager")
	await _rest()


func order_room() -> void:
	var room := Node.new()
	room.name = "Room"
	add_child(room)
	_spawn("method", room)
	await _rest()


func order_take_out() -> void:
	_aside = $Hero
	remove_child(_aside)
	await _rest()


func order_put_back() -> void:
	add_child(_aside)
	await _rest()


func order_replace_brain() -> void:
	var script: GDScript = load("res://shapes/objects/routine.gd")
	$Merchant.set("brain", script.new())
	$Merchant.call("_ready")
	await _rest()


func order_change_scene() -> void:
	var level: Node = (load("res://shapes/enumerated/enumerated.tscn") as PackedScene).instantiate()
	if get_tree().current_scene == self:
		get_tree().root.add_child(level)
		get_tree().current_scene = level
	else:
		level.free()
		get_tree().reload_current_scene()
	await _rest()


func order_ignore() -> String:
	var pen := Node.new()
	pen.add_to_group("statescope_ignore")
	add_child(pen)
	var door := _spawn("enumerated", pen)
	await _rest()
	return Statescope.explain(door)


func order_share() -> void:
	var first := _spawn("coordinator")
	var second: Node = (load(first.scene_file_path) as PackedScene).instantiate()
	for node: Node in second.find_children("*"):
		node.set("coordinator", first.get_node("Quiet").get("coordinator"))
	add_child(second)
	await _rest()


func order_freeze() -> void:
	$Knight/StateChart.call("freeze")


func order_gauge() -> void:
	_add("res://games/discovery/gauge.gd")
	await _rest()
	Statescope.add_shape(preload("gauge_adapter.gd"))
	await _rest()


func order_retag() -> void:
	$Tag.set("state", 0)
	await _rest()


func order_explain() -> String:
	var accounts := {all = Statescope.explain()}
	for path: String in ["Guard/StateMachine", "Guard/Beat", "Tag", "Mirror", "Compass", "Knight/StateChart/Root"]:
		accounts[path] = Statescope.explain(get_node(path))
	return JSON.stringify(accounts)


func _rest() -> void:
	await order_frames(4)


func _drop_source(folder: String) -> void:
	for file: String in DirAccess.get_files_at(folder):
		if file.get_extension() == "gd":
			(load(folder.path_join(file)) as Script).source_code = ""
	for below: String in DirAccess.get_directories_at(folder):
		_drop_source(folder.path_join(below))


func _spawn(shape: String, parent: Node = self) -> Node:
	var scene: PackedScene = load("res://shapes/%s/%s.tscn" % [shape, shape])
	var node := scene.instantiate()
	(node.get_node("Beat") as Timer).autostart = false
	parent.add_child(node)
	return node


func _add(path: String) -> Node:
	var script: GDScript = load(path)
	var node: Node = script.new()
	node.name = path.get_file().get_basename().to_pascal_case()
	add_child(node)
	return node
