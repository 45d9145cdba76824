extends "../ordered.gd"
## The twin of tests/e2e/games/lab.cpp: the same machines, and the orders that the scenarios give.

const Hero := preload("hero.gd")
const Table := preload("table.gd")
const TableAdapter := preload("table_adapter.gd")

const _EXTRAS := 2000

var _hero := Hero.new()
var _sentries: Array[Table] = []
var _gate: Table


func _ready() -> void:
	for number: int in [1, 2, 3]:
		_sentries.append(_add_sentry("sentry/%d" % number))
	add_child(_hero)
	Statescope.add(TableAdapter.new(_hero, "hero", "Hero"))
	_hero.changed.connect(_on_hero_changed)


func order_state() -> String:
	return _hero.at


func order_guard_runs() -> int:
	return _hero.guard_runs


func order_walk() -> void:
	_hero.enter("Walk")


func order_alert() -> void:
	_sentries[1].deliver("Alarm")


func order_drain() -> void:
	_hero.health = 1


func order_reload(times: int) -> void:
	for _time: int in times:
		if _gate:
			_gate.free()
		_gate = _add_sentry("gate")
		await get_tree().process_frame


func order_churn(transitions: int) -> void:
	var extras: Array[Table] = []
	for number: int in _EXTRAS:
		extras.append(_add_sentry("extra/%d" % number))
	for turn: int in floori(transitions / float(_EXTRAS)):
		for extra: Table in extras:
			extra.deliver("Relax" if turn % 2 else "Alarm")
		await get_tree().process_frame


func _add_sentry(its_name: String) -> Table:
	var sentry := Table.new()
	sentry.edges = {Calm = {Alarm = "Alert"}, Alert = {Relax = "Calm"}}
	sentry.at = "Calm"
	add_child(sentry)
	Statescope.add(TableAdapter.new(sentry, its_name, "Sentry"))
	return sentry


func _on_hero_changed(_event: String) -> void:
	if _hero.at == "Walk":
		_sentries[0].deliver("Alarm")
