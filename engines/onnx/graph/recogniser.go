package graph

import "slices"

// PoolAnyHeight lets a PP-OCR recogniser read lines lower than the 48 pixels that it was exported for. Its backbone
// ends by averaging the three rows that such a line leaves; this makes it average however many there are, as it does
// in training. It reports whether the pattern was found.
func (g *Graph) PoolAnyHeight() (found bool) {
	g.each("AveragePool", func(pool *node) {
		window := []int64{3, 2}
		if slices.Equal(pool.ints("kernel_shape"), window) && slices.Equal(pool.ints("strides"), window) && pool.all("pads", 0) && len(g.Inputs) == 1 {
			found = true
			g.replace([]*node{pool},
				g.reduce("ReduceMean", pool.input(0), 2),
				newNode("AveragePool", "").withInts("kernel_shape", 1, 2).withInts("strides", 1, 2))
		}
	})
	if found {
		anyShape := message{bytesField(typeTensor, message{intField(typeElement, elementFloat)}.encode())}
		input := message{textField(valueName, g.Inputs[0]), bytesField(valueType, anyShape.encode())}
		g.body = append(g.body.without(graphInput), bytesField(graphInput, input.encode()))
	}
	return found
}

// reduce returns a reduction over one axis, which it keeps.
func (g *Graph) reduce(op, x string, axis int64) *node {
	// Operator set 18 made the axes an input.
	if g.opsets[""] >= 18 {
		return newNode(op, x, g.addConstant(newTensor(elementInt64, []int64{axis}, 1)))
	}
	return newNode(op, x).withInts("axes", axis)
}

// KeepBest replaces the outputs by three: the index of the largest value along the first output's third axis, that
// value, and the first output's shape. Thousands of scores for each column of a line then never leave the runtime.
func (g *Graph) KeepBest() {
	scores := g.Outputs[0]
	g.Outputs = nil
	for _, n := range []*node{newNode("ArgMax", scores).withInt("axis", 2), g.reduce("ReduceMax", scores, 2), newNode("Shape", scores)} {
		n.outputs = []string{g.newName()}
		g.nodes, g.Outputs = append(g.nodes, n), append(g.Outputs, n.outputs[0])
	}
}
