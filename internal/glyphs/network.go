// Package glyphs judges the shapes of letters without reading them: which way up they are, what script they belong
// to, and whether a lone one is a tick or a cross. Each answer comes from a small network that train.py makes.
package glyphs

import (
	"encoding/json"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
)

// network is a perceptron with ReLU between its layers.
type network struct {
	Classes []string
	Layers  []struct {
		// Weights are signed bytes, a row for each input, to be multiplied by Scale.
		Weights []byte
		Scale   float32
		Biases  []float32
		// scaled holds those products.
		scaled blas32.General
	}
}

// embedded parses a network when it is first used.
func embedded(file []byte) func() *network {
	return sync.OnceValue(func() (n *network) {
		if err := json.Unmarshal(file, &n); err != nil {
			panic(err)
		}
		for i := range n.Layers {
			layer := &n.Layers[i]
			outputs := len(layer.Biases)
			layer.scaled = blas32.General{Rows: len(layer.Weights) / outputs, Cols: outputs, Stride: outputs}
			for _, weight := range layer.Weights {
				layer.scaled.Data = append(layer.scaled.Data, layer.Scale*float32(int8(weight)))
			}
		}
		return n
	})
}

// probabilities returns that of each class.
func (n *network) probabilities(values []float32) []float64 {
	for depth, layer := range n.Layers {
		sums := slices.Clone(layer.Biases)
		blas32.Gemv(blas.Trans, 1, layer.scaled, blas32.Vector{N: len(values), Inc: 1, Data: values}, 1, blas32.Vector{N: len(sums), Inc: 1, Data: sums})
		if depth < len(n.Layers)-1 {
			for i := range sums {
				sums[i] = max(0, sums[i])
			}
		}
		values = sums
	}
	shares, largest, total := make([]float64, len(values)), slices.Max(values), 0.0
	for i, value := range values {
		shares[i] = math.Exp(float64(value - largest))
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}
