extends Node
## Times the frames of a scene that enters the tree at once: `-- MACHINES OTHER_NODES`.
## A third of the machines each are managers, enums and methods; none has a signal, and none changes.

const _FRAMES := 300
const _SHAPES: Array[String] = ["manager", "enumerated", "method"]
const _BYSTANDERS: Array[String] = ["compass", "tag"]


func _ready() -> void:
	var level := _build(OS.get_cmdline_user_args()[0].to_int(), OS.get_cmdline_user_args()[1].to_int())
	for _frame: int in 30:
		await get_tree().process_frame
	var start := Time.get_ticks_usec()
	add_child(level)
	# The managers have their first state a frame later.
	for _frame: int in 12:
		await get_tree().process_frame
	var entering := Time.get_ticks_usec() - start
	var times: Array[int] = []
	for _frame: int in _FRAMES:
		start = Time.get_ticks_usec()
		await get_tree().process_frame
		times.append(Time.get_ticks_usec() - start)
	times.sort()
	var nodes := level.find_children("*", "", true, false).size()
	print("result ", JSON.stringify({nodes = nodes, entering = entering, frame = times[_FRAMES >> 1], worst = times[-1]}))
	get_tree().quit()


func _build(machines: int, others: int) -> Node:
	var level := Node.new()
	level.process_mode = Node.PROCESS_MODE_DISABLED
	for index: int in machines:
		var shape := _SHAPES[index % _SHAPES.size()]
		level.add_child((load("res://shapes/%s/%s.tscn" % [shape, shape]) as PackedScene).instantiate())
	var group := level
	for index: int in others:
		var node := Node2D.new()
		# One in four has a script, and half of those have a variable that is named like a state.
		if index % 4 == 0:
			node.set_script(load("res://games/discovery/decoys/%s.gd" % _BYSTANDERS[(index >> 2) % 2]))
		(level if index % 100 == 0 else group).add_child(node)
		group = node if index % 100 == 0 else group
	return level
