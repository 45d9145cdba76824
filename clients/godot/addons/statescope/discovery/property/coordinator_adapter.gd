extends "object_adapter.gd"
## A Resource that state nodes anywhere in a scene share. They bid for each trigger, so there are no
## edges.

const SsEnumNames := preload("enum_names.gd")

const _ACTIVE := "active_state"

# The instance ids of the nodes that hold the coordinator, and of the scenes that they are in.
var _members := {}
var _scenes := {}


static func applies_to(object: Object) -> bool:
	var outline := SsOutline.of_value(object)
	return (
		object is Resource and outline != null and outline.variables.has(_ACTIVE)
		and outline.methods.has_all(["process_trigger", "activate_state", "deactivate_state"])
	)


static func examine(object: Object, verdict: SsVerdict) -> void:
	var adapter := verdict.adapter_for(object)
	if adapter == null:
		var outline := SsOutline.of_value(object)
		var variable: Dictionary = outline.variables[_ACTIVE]
		var created := new()
		created.attach(object, SsCandidate.new(outline, variable), verdict)
		created._belong_to(_scene_of(verdict.node))
		verdict.take(created, '"%s" holds a coordinator, which its states share' % verdict.holder)
		adapter = created
	elif verdict.dry:
		verdict.rule_out('it shares the coordinator that is taken as "%s"' % adapter.machine_name())
	verdict.settled = true
	if not verdict.dry and adapter.has_method("_join"):
		adapter.call("_join", verdict)


func subject() -> Object:
	if not is_instance_id_valid(_node_id):
		# It lives for as long as any node holds it.
		_members.erase(_node_id)
		for id: int in _members:
			if is_instance_id_valid(id):
				_node_id = id
	return super()


func supports() -> int:
	return FORCE | SEND | OPEN_EVENTS | POLLED


func describe() -> void:
	super()
	for member: int in _members:
		var node := instance_from_id(member)
		var table := SsStateTable.holding(subject(), node) if node and not _by_object.has(member) else {}
		if table:
			_list(node)


func check_force(state: int, payload: Variant) -> String:
	if not _has(state):
		return '"%s" is not registered with this coordinator' % chart.paths[state]
	return _check_payload("activate_state", payload)


func force(state: int, payload: Variant) -> void:
	# Activating alone would leave both states running.
	if is_instance_valid(_value()):
		_call("deactivate_state", _value(), null)
	_call("activate_state", state_object(state), payload)


func check_send(event: String, payload: Variant) -> String:
	if _trigger(event) == null:
		return 'the coordinator has no trigger "%s"' % event
	return _check_payload("process_trigger", payload)


func send(event: String, payload: Variant) -> void:
	_call("process_trigger", _trigger(event), payload)


func start() -> void:
	for signal_name: String in _outline.signals:
		if SsWords.any(signal_name, SsWords.ENTER + SsWords.CHANGE + ["activated"]):
			_listen(subject(), signal_name, _on_change)


func _belong_to(scene: Node) -> void:
	_owner_id = scene.get_instance_id()
	if scene.get_instance_id() != _node_id:
		_suffix = ""


func _join(verdict: SsVerdict) -> void:
	for table: Dictionary in [_members, _scenes]:
		if table.size() % 64 == 1:
			for id: int in table.keys():
				if not is_instance_id_valid(id):
					table.erase(id)
	_members[verdict.node.get_instance_id()] = true
	var scene := _scene_of(verdict.node)
	var is_new := not _scenes.has(scene.get_instance_id())
	_scenes[scene.get_instance_id()] = scene.scene_file_path
	if is_new and scene.scene_file_path and _scenes.values().count(scene.scene_file_path) == 2:
		verdict.warn(
			'Instances of %s share one coordinator, and so one active state. Turn on its "Local to Scene".'
			% scene.scene_file_path
		)
	if chart:
		describe()


func _has(state: int) -> bool:
	return state_object(state) != null and not SsStateTable.holding(subject(), state_object(state)).is_empty()


# A trigger is text, or a member of one of the coordinator's enums.
func _trigger(event: String) -> Variant:
	var parameters: Array = _outline.methods.process_trigger.args
	if parameters.is_empty() or parameters[0].type == TYPE_OBJECT:
		return null
	if parameters[0].type != TYPE_INT:
		return event
	for constant: Variant in _outline.constants.values():
		if SsEnumNames.is_enum(constant) and event in constant:
			return constant[event]
	return null


func _check_payload(method: String, payload: Variant) -> String:
	if payload == null:
		return ""
	var parameter := _payload_parameter(method)
	if parameter.is_empty():
		return "%s() takes no payload" % method
	return "" if SsSwitch.accepts(parameter, payload) else SsSwitch.complaint(method, parameter)


func _payload_parameter(method: String) -> Dictionary:
	var parameters: Array = _outline.methods[method].args
	return parameters[-1] if parameters.size() > 1 else {}


func _call(method: String, first: Variant, payload: Variant) -> void:
	var parameters: Array = _outline.methods[method].args
	var required: int = _outline.methods[method].required
	var arguments := [first]
	for parameter: Dictionary in parameters.slice(1):
		var type: int = parameter.type
		arguments.append(SsSwitch.empty(type))
	if payload != null:
		arguments[-1] = payload
	var count := parameters.size() if payload != null else clampi(required, mini(parameters.size(), 1), parameters.size())
	subject().callv(method, arguments.slice(0, count))


static func _scene_of(node: Node) -> Node:
	return node.owner if node.owner else node
