extends RefCounted
## The batches that no server has acknowledged. When it is full the oldest go, up to a keyframe, so
## that a snapshot can say how things stood at the oldest that is left.

const SsKeyframe := preload("keyframe.gd")

const _KEYFRAMES := 4

## The positions of the oldest record held, and after the newest.
var first := 0
var end := 0

var _limit: int
var _take_keyframe: Callable
var _batches: Array[PackedByteArray] = []
var _ends: Array[int] = []
var _keyframes: Array[SsKeyframe] = []
var _bytes := 0
var _bytes_since_keyframe := 0


func _init(limit_bytes: int, take_keyframe: Callable) -> void:
	_limit = limit_bytes
	_take_keyframe = take_keyframe


func add(batch: PackedByteArray, its_end: int) -> void:
	_batches.append(batch)
	_ends.append(its_end)
	end = its_end
	_bytes += batch.size()
	_bytes_since_keyframe += batch.size()
	# With a server that keeps up, this never comes about.
	if mini(_bytes_since_keyframe, _bytes) * _KEYFRAMES >= _limit:
		mark()
	for keyframe: SsKeyframe in _keyframes.duplicate():
		if _bytes > _limit:
			forget_before(keyframe.position)


## Takes a keyframe after the newest batch.
func mark() -> void:
	if _keyframes and _keyframes[-1].position == end:
		return
	# A server that keeps hanging up asks for one each time.
	if _keyframes.size() > 2 * _KEYFRAMES:
		_keyframes.pop_back()
	_keyframes.append(_take_keyframe.call())
	_bytes_since_keyframe = 0


func forget_before(position: int) -> void:
	var count := _ends.bsearch(position, false)
	if count == 0:
		return
	first = _ends[count - 1]
	for index: int in count:
		_bytes -= _batches[index].size()
	_batches.assign(_batches.slice(count))
	_ends.assign(_ends.slice(count))
	while _keyframes and _keyframes[0].position < first:
		_keyframes.pop_front()


## The oldest keyframe, which [member first] is moved up to.
func restart() -> SsKeyframe:
	if _keyframes.is_empty():
		mark()
	forget_before(_keyframes[0].position)
	return _keyframes[0]


## The batch that holds this position, and the position after it.
func batch_at(position: int) -> Array:
	var index := _ends.bsearch(position, false)
	return [_batches[index], _ends[index]]
