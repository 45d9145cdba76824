extends RefCounted
## Draws machines' names and states over the game, and marks the one selected in the dashboard. It
## uses the RenderingServer, so it adds no node and can draw while the game is held.

const SsEntry := preload("entry.gd")

const _MAX_LABELS := 500
const _FONT_SIZE := 13
const _PADDING := Vector2(5, 2)
const _RISE := 30.0
const _TEXT := Color.WHITE
const _PLATE := Color(0.07, 0.08, 0.1, 0.82)
const _MARK := Color(1.0, 0.78, 0.2)
const _TOP_LAYER := 1 << 20

var shows_all := false
## A machine's id, or 0.
var selected := 0

var _live: Dictionary
# A canvas and its item, by the id of their viewport.
var _surfaces := {}
# How many labels stand at a place already.
var _stacked := {}


func _init(live: Dictionary) -> void:
	_live = live


func is_idle() -> bool:
	return not shows_all and selected == 0 and _surfaces.is_empty()


func draw(root: Viewport) -> void:
	for viewport: int in _surfaces.keys():
		var item: RID = _surfaces[viewport][1]
		RenderingServer.canvas_item_clear(item)
		if not is_instance_id_valid(viewport) or not (shows_all or selected):
			_free_surface(viewport)
	_stacked.clear()
	var count := 0
	for id: int in _live if shows_all else {}:
		if id != selected and count < _MAX_LABELS and _draw_label(id, root):
			count += 1
	if _live.has(selected):
		_draw_label(selected, root)


func clear() -> void:
	for viewport: int in _surfaces.keys():
		_free_surface(viewport)


func _draw_label(id: int, root: Viewport) -> bool:
	var entry: SsEntry = _live[id]
	var node := entry.adapter.owner() if is_instance_valid(entry.adapter.subject()) else null
	while node and not (node is CanvasItem or node is Node3D):
		node = node.get_parent()
	var is_placed := node != null and node.is_inside_tree()
	var viewport := node.get_viewport() if is_placed else root
	var place := _place_of(node) if is_placed else Vector2.INF
	var is_in_sight := viewport.get_visible_rect().has_point(place)
	if node and not is_in_sight and id != selected:
		return false
	# Labels keep their size in pixels, however the game is stretched.
	var stretch := viewport.get_final_transform()
	var item := _surface(viewport)
	RenderingServer.canvas_item_set_transform(item, stretch.affine_inverse())
	var machine := entry.adapter.machine
	var states := Array(machine.leaves()).map(func(leaf: int) -> String: return machine.chart.paths[leaf])
	var text := ("%s: %s" % [machine.name, ", ".join(PackedStringArray(states))]).strip_escapes().left(80)
	var font := ThemeDB.fallback_font
	var size := font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, _FONT_SIZE) + 2 * _PADDING
	var screen := stretch * viewport.get_visible_rect()
	var spot := (stretch * place).round() if is_in_sight else Vector2.INF
	var row: int = _stacked.get(spot, 0)
	_stacked[spot] = row + 1
	# Those with no place on screen are listed in the corner.
	var corner := screen.position + Vector2(8, 8 + row * (size.y + 2))
	if is_in_sight:
		corner = spot - Vector2(size.x / 2, _RISE + size.y + row * (size.y + 2))
		corner = corner.clamp(screen.position, screen.end - size).round()
		if id == selected:
			_draw_ring(item, spot)
	RenderingServer.canvas_item_add_rect(item, Rect2(corner, size), _MARK if id == selected else _PLATE)
	var baseline := corner + _PADDING + Vector2(0, font.get_ascent(_FONT_SIZE))
	var ink := Color.BLACK if id == selected else _TEXT
	font.draw_string(item, baseline, text, HORIZONTAL_ALIGNMENT_LEFT, -1, _FONT_SIZE, ink)
	return true


# In its viewport, or infinitely far if it is hidden.
func _place_of(node: Node) -> Vector2:
	var flat := node as CanvasItem
	if flat:
		var control := node as Control
		var middle := control.size / 2 if control else Vector2.ZERO
		return flat.get_global_transform_with_canvas() * middle if flat.is_visible_in_tree() else Vector2.INF
	var solid := node as Node3D
	var camera := node.get_viewport().get_camera_3d()
	if camera == null or not solid.is_visible_in_tree() or camera.is_position_behind(solid.global_position):
		return Vector2.INF
	return camera.unproject_position(solid.global_position)


func _draw_ring(item: RID, centre: Vector2) -> void:
	var points := PackedVector2Array()
	for corner: int in 33:
		points.append(centre + Vector2.from_angle(corner * TAU / 32) * (_RISE - 2))
	RenderingServer.canvas_item_add_polyline(item, points, [_PLATE], 5.0, true)
	RenderingServer.canvas_item_add_polyline(item, points, [_MARK], 2.5, true)


func _surface(viewport: Viewport) -> RID:
	var id := viewport.get_instance_id()
	if not _surfaces.has(id):
		var canvas := RenderingServer.canvas_create()
		var item := RenderingServer.canvas_item_create()
		RenderingServer.canvas_item_set_parent(item, canvas)
		RenderingServer.viewport_attach_canvas(viewport.get_viewport_rid(), canvas)
		RenderingServer.viewport_set_canvas_stacking(viewport.get_viewport_rid(), canvas, _TOP_LAYER, 0)
		_surfaces[id] = [canvas, item]
	return _surfaces[id][1]


func _free_surface(viewport: int) -> void:
	for rid: RID in _surfaces[viewport]:
		RenderingServer.free_rid(rid)
	_surfaces.erase(viewport)
