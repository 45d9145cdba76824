extends Node2D
## A machine with a node for each state, and variables of every awkward kind.

signal changed

const Post := preload("post.gd")

@export_range(0.0, 10.0, 0.1, "or_greater") var speed := 2.5:
	set(value):
		speed = minf(value, 50.0)

var current: Post
var getter_runs := 0
var sly := 7:
	get:
		getter_runs += 1
		return sly
var target: Node
var ring := []
var password := "hunter2"
var motto := "say \"%s\"\n%s 兵 🚦 <b>" % [char(1), char(11)]
var orders := ""


func _init() -> void:
	for post_name: String in ["Idle", "Chase", "Broken", "Late"]:
		var post := Post.new()
		post.name = post_name
		add_child(post)
	current = get_child(0)
	ring.append(ring)


func _exit_tree() -> void:
	ring.clear()


func go(post: Post, payload: Variant = null) -> void:
	orders = str(payload)
	if post.name == &"Late" and payload == null:
		await get_tree().process_frame
		await get_tree().process_frame
	current = post
	changed.emit()
	post.enter()
