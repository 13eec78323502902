extends RefCounted
## Lines of JSON to and from Playact on this computer. No call waits longer than it is told to.

const HOST := "127.0.0.1"
const RETRY_MSEC := 500

## How many lines have been sent and not answered.
var unanswered := 0
var _peer := StreamPeerTCP.new()
var _next_try := 0
var _unsent := PackedByteArray()
var _received := PackedByteArray()


## Tries to connect now and then. Says whether it is connected.
func reach(port: int) -> bool:
	_peer.poll()
	if is_open():
		_peer.set_no_delay(true)
		return true
	if Time.get_ticks_msec() >= _next_try:
		close()
		_peer.connect_to_host(HOST, port)
	return false


func is_open() -> bool:
	return _peer.get_status() == StreamPeerTCP.STATUS_CONNECTED


func close() -> void:
	_peer.disconnect_from_host()
	_next_try = Time.get_ticks_msec() + RETRY_MSEC
	_unsent.clear()
	_received.clear()
	unanswered = 0


## The line ends with its line break.
func send(line: String) -> void:
	_unsent.append_array(line.to_utf8_buffer())
	unanswered += 1
	_exchange()


## The next answer, or null if none has come by that time, as [method Time.get_ticks_usec] has it.
func receive(deadline: int) -> Variant:
	while true:
		_exchange()
		var end := _received.find(10)
		if end >= 0:
			var json := JSON.new()
			var is_read := json.parse(_received.slice(0, end).get_string_from_utf8()) == OK
			_received = _received.slice(end + 1)
			unanswered = maxi(unanswered - 1, 0)
			if is_read and json.data is Dictionary:
				return json.data
			return {"error": "the answer is not from Playact"}
		if not is_open() or Time.get_ticks_usec() >= deadline:
			break
		OS.delay_usec(10)
	return null


func _exchange() -> void:
	_peer.poll()
	if is_open() and _unsent:
		_unsent = _unsent.slice(_peer.put_partial_data(_unsent)[1])
	var available := _peer.get_available_bytes() if is_open() else 0
	if available > 0:
		_received.append_array(_peer.get_partial_data(available)[1])
