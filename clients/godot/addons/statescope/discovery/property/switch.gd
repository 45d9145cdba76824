extends RefCounted
## The game's own method for going to a state, chosen by its signature and by what its body does.

const SsCandidate := preload("candidate.gd")
const SsOutline := preload("../script/outline.gd")
const SsSource := preload("../script/source.gd")
const SsSwitch := preload("switch.gd")
const SsWords := preload("../script/words.gd")

const _TARGET := ["to", "new", "next", "target", "name", "key", "id", "path", "nuevo", "novo"]
const _ORIGIN := ["from", "old", "previous", "prev", "source", "current", "caller", "sender"]
const _PAYLOAD := ["msg", "message", "data", "params", "args", "payload", "context"]
const _UNFIT := SsWords.SET_UP + [
	"reset", "add", "register", "remove", "unregister", "load", "restore", "pop", "get", "is", "has", "can",
	"process", "input",
]

var method: String
## The parameter that takes the state.
var target: Dictionary
## The method stores its argument as it is.
var is_direct := false
## The method looks its argument up as a path from its own node.
var takes_path := false

var _parameters: Array
var _required: int
var _score := 0
var _may_look_up: bool


## Null if no method fits. [param types] are those that a state can be given as, the likeliest first.
static func choose(outline: SsOutline, candidate: SsCandidate, types: Array) -> SsSwitch:
	if not candidate.memo.has(types):
		var best: SsSwitch = null
		for name: String in outline.methods:
			var rival := SsSwitch.new(outline, candidate, name, types)
			if rival._score > (best._score if best else 0):
				best = rival
		candidate.memo[types] = best
	return candidate.memo[types]


func _init(outline: SsOutline, candidate: SsCandidate, name: String, types: Array) -> void:
	method = name
	_may_look_up = TYPE_OBJECT in types
	_parameters = outline.methods[name].args
	_required = outline.methods[name].required
	if name.begins_with("@") or SsWords.any(name, _UNFIT):
		return
	target = _find_target(types)
	if target.is_empty() or _is_another_enum(candidate.info):
		return
	var is_named := SsWords.any(name, SsWords.CHANGE) or (
		SsWords.any(name, SsWords.STATE + SsWords.LIKE_STATE + Array(SsWords.of(candidate.name)))
		and SsWords.any(name, ["set", "enter", "push"])
	)
	if outline.source.text:
		_score = _score_body(outline.source, candidate, is_named)
	elif is_named and (SsWords.any(name, SsWords.STATE) or _suggests_state(target)):
		_score = 6
	if _score > 0:
		_score += 3 * int(is_named) + int(not name.begins_with("_")) - 2 * int(SsWords.any(name, ["push", "on"]))
		_score = maxi(1, _score - maxi(_required - 1, 0))


## Why the payload does not suit the method, or "".
func check(payload: Variant) -> String:
	var parameter := _payload_parameter()
	if parameter.is_empty():
		return "" if payload == null else "%s() takes no payload" % method
	if payload == null:
		var can_be_empty: bool = parameter.type != TYPE_OBJECT
		if can_be_empty or _parameters.find(parameter) >= _required:
			return ""
	elif accepts(parameter, payload):
		return ""
	return complaint(method, parameter)


## [param spell] gives a state in the form that a parameter wants.
func arguments(spell: Callable, from: int, to: int, payload: Variant) -> Array:
	var all := []
	var carrier := _payload_parameter()
	var count := maxi(_required, _parameters.find(target) + 1)
	if payload != null:
		count = maxi(count, _parameters.find(carrier) + 1)
	for parameter: Dictionary in _parameters.slice(0, count):
		var type: int = parameter.type
		if parameter == target:
			all.append(spell.call(to, type, true))
		elif _is_origin(parameter):
			all.append(spell.call(from, type, false))
		elif parameter == carrier and payload != null:
			all.append(type_convert(payload, type) if type else payload)
		elif type == TYPE_NIL and SsWords.any(str(parameter.name), _PAYLOAD):
			all.append({})
		else:
			all.append(empty(type))
	return all


func _find_target(types: Array) -> Dictionary:
	var best := {}
	var highest := 0
	for parameter: Dictionary in _parameters:
		var name: String = parameter.name
		if (parameter.type != TYPE_NIL and parameter.type not in types) or SsWords.any(name, _ORIGIN + _PAYLOAD):
			continue
		var rank := 1 + int(_suggests_state(parameter)) + int(SsWords.any(name, _TARGET))
		if rank > highest:
			best = parameter
			highest = rank
	return best


func _score_body(source: SsSource, candidate: SsCandidate, is_named: bool) -> int:
	var body := source.body(method)
	var given: String = target.name
	var assigned: PackedStringArray = candidate.assignments.get(method, PackedStringArray())
	var flows := _passes_on(assigned, is_named)
	var reaches := not assigned.is_empty()
	for inner: String in candidate.assignments:
		var passed := source.calls(inner, body) if inner != method else PackedStringArray()
		if passed and not SsWords.any(inner, _UNFIT):
			reaches = true
			flows = flows or _passes_on(passed, is_named)
			body += source.body(inner)
	# A plain value must come from the argument: another machine's switch may also reset this one.
	if not (reaches and (flows or (is_named and _may_look_up))):
		return 0
	is_direct = Array(assigned).any(func(value: String) -> bool: return value.strip_edges() == given)
	takes_path = not SsSource.search(SsSource.own("(?:get_node|has_node|get_node_or_null)") + "\\(", body).is_empty()
	var exits := not SsSource.search("(?i)(?:exit|leave)\\w*[\"(]", body).is_empty()
	return 4 + 3 * int(exits) + int(flows) + int(not assigned.is_empty()) - 2 * int(method == candidate.setter)


# Whether one of the expressions is the argument. That take_damage(amount) mentions its own in a
# condition makes it no switch, and neither does a look-up by it, unless the names say so.
func _passes_on(expressions: PackedStringArray, is_named: bool) -> bool:
	var code := "\n".join(expressions)
	var given: String = target.name
	var whole := "(?m)(?:^|,) *(?:\\w+\\()?%s\\)?(?: as [\\w.]+|\\.to_\\w+\\(\\))? *(?:,|$)"
	if SsSource.search(whole % given, code) and (is_named or not SsSource.search("\\w\\(%s\\)" % given, code)):
		return true
	var is_likely := is_named or (_may_look_up and (_suggests_state(target) or SsWords.any(given, _TARGET)))
	return is_likely and SsSource.mentions(code, given)


func _is_another_enum(variable: Dictionary) -> bool:
	var are_enums: bool = target.type == TYPE_INT and variable.type == TYPE_INT
	return are_enums and target.class_name and variable.class_name and target.class_name != variable.class_name


func _is_origin(parameter: Dictionary) -> bool:
	if SsWords.any(str(parameter.name), _ORIGIN):
		return true
	return _parameters.find(parameter) < _parameters.find(target) and _suggests_state(parameter)


func _payload_parameter() -> Dictionary:
	for parameter: Dictionary in _parameters:
		if parameter != target and not _is_origin(parameter):
			return parameter
	return {}


static func _suggests_state(parameter: Dictionary) -> bool:
	var names := "%s_%s" % [parameter.name, str(parameter.class_name).replace(".", "_")]
	return SsWords.any(names, SsWords.STATE) or str(parameter.name) in _TARGET


static func complaint(method_name: String, parameter: Dictionary) -> String:
	var type: int = parameter.type
	return '%s() needs a payload of type %s for "%s"' % [method_name, type_string(type), parameter.name]


static func accepts(parameter: Dictionary, payload: Variant) -> bool:
	var alike := [[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]]
	if alike.any(func(types: Array) -> bool: return parameter.type in types and typeof(payload) in types):
		return true
	return parameter.type in [TYPE_NIL, typeof(payload)]


static func empty(type: int) -> Variant:
	if type in [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]:
		return type_convert("", type)
	return type_convert(null, type)
