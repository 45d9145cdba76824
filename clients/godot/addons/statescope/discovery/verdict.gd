extends RefCounted
## What the shapes make of one node. A shape's `examine` answers by calling these methods.

const SsAdapter := preload("../adapter.gd")

## The node under examination. The object that a shape is given is this node, or one that it holds.
var node: Node
## The variable of [member node] that holds that object, or "".
var holder := ""

## The rest belongs to discovery.
var taken: Array[Dictionary] = []
var awaited: Array[Dictionary] = []
var remarks := PackedStringArray()
var warnings := PackedStringArray()
var settled := false
## Only an explanation is wanted, so nothing may change.
var dry := false
## The instance id and variable whose change led to this examination, if one did.
var changed := []

var _adapters: Dictionary


static func key_of(object: Object, part: String) -> String:
	return "%d:%s" % [object.get_instance_id(), part]


func _init(examined: Node, adapters: Dictionary) -> void:
	node = examined
	_adapters = adapters


## The adapter's subject is a machine, and later shapes are not asked about the object.
## [param part] tells apart several machines on one subject.
func take(adapter: SsAdapter, why: String, part := "") -> void:
	taken.append({adapter = adapter, why = why, key = key_of(adapter.subject(), part)})
	settled = true


## The adapter that an earlier [method take] gave for this machine, or null.
func adapter_for(object: Object, part := "") -> SsAdapter:
	return _adapters.get(key_of(object, part))


## It is no machine of this shape.
func reject(why: String) -> void:
	remarks.append(why)


## It is no machine of any shape, and later shapes are not asked.
func rule_out(why: String) -> void:
	remarks.append(why)
	settled = true


## It is too early to tell: examine the node again when this script variable changes. One that
## [param is_doubted] ever to change is read less often.
func wait(object: Object, variable: String, why: String, is_doubted := false) -> void:
	awaited.append({object = object.get_instance_id(), variable = variable, is_doubted = is_doubted})
	remarks.append(why)


## Whether [method wait] was called for this variable, and it has changed since.
func saw_change(object: Object, variable: String) -> bool:
	return changed == [object.get_instance_id(), variable]


## Puts a remark about a likely fault in the game on the timeline.
func warn(text: String) -> void:
	warnings.append(text)
