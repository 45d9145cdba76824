extends Resource

## The name of an expression property that must be above zero.
@export var expression := ""

var evaluations := 0


func is_satisfied(chart: Node) -> bool:
	evaluations += 1
	return chart.get("_expression_properties")[StringName(expression)] > 0
