package graph

import (
	"math"
	"slices"
)

// Simplify applies the rewrites that change the results only by rounding. The other rewrites find more after it.
func (g *Graph) Simplify() {
	g.each("Constant", g.liftConstant)
	g.each("Identity", g.dropIdentity)
	g.each("Reshape", g.reshapeBias)
	g.each("Conv", g.foldIntoConv)
	g.each("Erf", g.fuseGelu)
	g.each("Clip", g.fuseHardSwish)
	g.each("ReduceMean", g.poolGlobally)
}

func (g *Graph) liftConstant(n *node) {
	if value := n.attribute("value").GetT(); value != nil && !slices.Contains(g.Outputs, n.outputs[0]) {
		g.constants[n.outputs[0]] = tensor{value}
		g.remove(n)
	}
}

func (g *Graph) dropIdentity(n *node) {
	if !slices.Contains(g.Outputs, n.outputs[0]) {
		g.bypass(n.outputs[0], n.input(0))
		g.remove(n)
	}
}

// reshapeBias computes the reshaping of a constant vector to one value for each channel, which is how Paddle's
// exporter writes a convolution's bias.
func (g *Graph) reshapeBias(reshape *node) {
	bias, shape := g.constants[reshape.input(0)].floats(), g.constants[reshape.input(1)].int64s()
	channels := int64(len(bias))
	perChannel := slices.Equal(shape, []int64{1, channels, 1, 1}) || slices.Equal(shape, []int64{1, -1, 1, 1})
	if bias != nil && perChannel && !slices.Contains(g.Outputs, reshape.outputs[0]) {
		g.constants[reshape.outputs[0]] = newTensor(elementFloat, bias, 1, channels, 1, 1)
		g.remove(reshape)
	}
}

// convWeights returns a 2-D convolution's weights, their shape, and its bias, or nils if they are not plain constants.
func (g *Graph) convWeights(conv *node) (weights []float32, shape []int64, bias []float32) {
	weights, shape = g.constants[conv.input(1)].floats(), g.constants[conv.input(1)].shape()
	if weights == nil || len(shape) != 4 {
		return nil, nil, nil
	}
	if bias = make([]float32, shape[0]); conv.input(2) != "" {
		bias = g.constants[conv.input(2)].floats()
	}
	if len(bias) != int(shape[0]) {
		return nil, nil, nil
	}
	return weights, shape, bias
}

// foldIntoConv takes the constant scalings and shifts that follow a convolution into its weights.
func (g *Graph) foldIntoConv(conv *node) {
	for {
		step := g.next(conv, "Add", "Mul")
		if step == nil {
			return
		}
		constant := g.constants[step.operand(conv.outputs[0])]
		values, layout := constant.floats(), constant.shape()
		if values == nil {
			return
		}
		// Decoding the weights is the slow part, so it comes last.
		weights, shape, bias := g.convWeights(conv)
		if weights == nil {
			return
		}
		perChannel := slices.Equal(layout, []int64{1, shape[0], 1, 1}) || slices.Equal(layout, []int64{shape[0], 1, 1})
		if !perChannel && (len(values) != 1 || len(layout) > 4) {
			return
		}
		filter := len(weights) / len(bias)
		for channel := range bias {
			value := values[channel%len(values)]
			if step.is("Add") {
				bias[channel] += value
				continue
			}
			bias[channel] *= value
			for i := range filter {
				weights[channel*filter+i] *= value
			}
		}
		if step.is("Mul") {
			conv.inputs[1] = g.addConstant(newTensor(elementFloat, weights, shape...))
		}
		conv.inputs = append(conv.inputs[:2], g.addConstant(newTensor(elementFloat, bias, shape[0])))
		conv.outputs = step.outputs
		g.remove(step)
	}
}

// fuseGelu finds x * (erf(x / sqrt 2) + 1) * 0.5.
func (g *Graph) fuseGelu(erf *node) {
	div := g.producer(erf.input(0), "Div")
	add := g.next(erf, "Add")
	mul := g.next(add, "Mul")
	half := g.next(mul, "Mul")
	if half != nil && g.next(div, "Erf") == erf && g.isScalar(div.input(1), math.Sqrt2) && g.isScalar(add.operand(erf.outputs[0]), 1) &&
		mul.operand(add.outputs[0]) == div.input(0) && g.isScalar(half.operand(mul.outputs[0]), 0.5) {
		g.replace([]*node{div, erf, add, mul, half}, runtimeNode("Gelu", div.input(0)))
	}
}

// fuseHardSwish finds x * clip(x + 3, 0, 6) / 6.
func (g *Graph) fuseHardSwish(clip *node) {
	add := g.producer(clip.input(0), "Add")
	mul := g.next(clip, "Mul")
	div := g.next(mul, "Div")
	x := add.input(0)
	if div != nil && g.next(add, "Clip") == clip && g.isScalar(add.input(1), 3) && g.isScalar(clip.input(1), 0) &&
		g.isScalar(clip.input(2), 6) && mul.operand(clip.outputs[0]) == x && g.isScalar(div.input(1), 6) {
		g.replace([]*node{add, clip, mul, div}, newNode("HardSigmoid", x).withFloat("alpha", 1.0/6), newNode("Mul", "", x))
	}
}

// poolGlobally names a mean over a feature map as the pooling that it is, which the runtime can do in its blocked
// memory layout.
func (g *Graph) poolGlobally(mean *node) {
	conv := g.producer(mean.input(0), "Conv")
	if len(g.constants[conv.input(1)].shape()) == 4 && slices.Equal(mean.ints("axes"), []int64{2, 3}) && mean.int("keepdims", 1) == 1 {
		g.replace([]*node{mean}, newNode("GlobalAveragePool", mean.input(0)))
	}
}
