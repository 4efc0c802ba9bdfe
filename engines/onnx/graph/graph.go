// Package graph reads and edits ONNX models, as far as this project needs to.
package graph

import (
	"errors"
	"slices"
)

// Field numbers, from onnx.proto.
const (
	modelGraph, modelMetadata                 = 7, 14
	graphInitializer, graphInput, graphOutput = 5, 11, 12
	entryKey, entryValue                      = 1, 2
	valueName                                 = 1
	tensorName                                = 8
)

// Graph is a parsed model. It shares memory with the bytes that it was parsed from, and never changes them.
type Graph struct {
	// Inputs and Outputs are names, in the model's order.
	Inputs, Outputs []string
	Metadata        map[string]string
}

// Parse reads the content of an .onnx file.
func Parse(data []byte) (*Graph, error) {
	model, err := parseMessage(data)
	body := model.child(modelGraph)
	g := &Graph{Metadata: map[string]string{}}
	for _, entry := range model.children(modelMetadata) {
		g.Metadata[entry.text(entryKey)] = entry.text(entryValue)
	}
	for _, input := range body.children(graphInput) {
		g.Inputs = append(g.Inputs, input.text(valueName))
	}
	for _, weights := range body.children(graphInitializer) {
		g.Inputs = slices.DeleteFunc(g.Inputs, func(name string) bool { return name == weights.text(tensorName) })
	}
	for _, output := range body.children(graphOutput) {
		g.Outputs = append(g.Outputs, output.text(valueName))
	}
	if err != nil || len(g.Inputs) == 0 || len(g.Outputs) == 0 {
		return nil, errors.New("not an ONNX model, or cut short")
	}
	return g, nil
}
