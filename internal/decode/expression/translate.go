package expression

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
)

// want is the type that a place in an expression asks for.
type want uint8

const (
	wantAny want = iota
	wantNumber
	wantText
	wantBoolean
)

var (
	logical    = []string{"and", "or", "&&", "||"}
	arithmetic = []string{"+", "-", "*", "/", "%", "**", "^"}
	comparison = []string{"==", "!=", "<", "<=", ">", ">=", "in"}
	textual    = []string{"contains", "startsWith", "endsWith", "matches"}
	functions  = []string{"abs", "min", "max"}
)

// translator rewrites what a user wrote over numbered fields, and refuses all that it does not know.
type translator struct {
	program *Program
	err     error
}

func (t *translator) refuse(n ast.Node) string {
	if t.err == nil {
		t.err = fmt.Errorf("%s is not allowed; an expression takes paths, numbers, quoted strings, comparisons, "+
			"arithmetic, and, or, not, in, contains, startsWith, endsWith, matches, abs, min and max", n)
	}
	return ""
}

func (t *translator) translate(node ast.Node, w want) string {
	if isNull(node) {
		return "nil"
	}
	if path, ok := pathOf(node); ok && path != "" {
		t.program.Paths, t.program.wants = append(t.program.Paths, path), append(t.program.wants, w)
		return fmt.Sprintf("Field[%d]", len(t.program.Paths)-1)
	}
	switch n := node.(type) {
	case *ast.IntegerNode, *ast.BoolNode, *ast.StringNode:
		return n.String()
	case *ast.FloatNode:
		return strconv.FormatFloat(n.Value, 'e', -1, 64)
	case *ast.ArrayNode:
		return "[" + t.list(n.Nodes, w) + "]"
	case *ast.UnaryNode:
		if list, ok := n.Node.(*ast.BinaryNode); ok && n.Operator == "not" && list.Operator == "in" {
			return t.notIn(list)
		}
		return "(" + n.Operator + " " + t.translate(n.Node, typeOf(n)) + ")"
	case *ast.BinaryNode:
		return t.binary(n)
	case *ast.BuiltinNode:
		if slices.Contains(functions, n.Name) {
			return n.Name + "(" + t.list(n.Arguments, wantNumber) + ")"
		}
	}
	return t.refuse(node)
}

func (t *translator) list(nodes []ast.Node, w want) string {
	items := make([]string, len(nodes))
	for i, n := range nodes {
		items[i] = t.translate(n, w)
	}
	return strings.Join(items, ", ")
}

func (t *translator) binary(n *ast.BinaryNode) string {
	var w want
	switch _, literal := n.Right.(*ast.StringNode); {
	case slices.Contains(logical, n.Operator):
		w = wantBoolean
	case slices.Contains(arithmetic, n.Operator):
		w = wantNumber
	case slices.Contains(comparison, n.Operator):
		w = max(typeOf(n.Left), typeOf(n.Right))
	case slices.Contains(textual, n.Operator) && (literal || n.Operator != "matches"):
		w = wantText
	default:
		return t.refuse(n)
	}
	left, right := t.translate(n.Left, w), t.translate(n.Right, w)
	if n.Operator == "%" {
		return "remainder(float(" + left + "), float(" + right + "))"
	}
	result := "(" + left + " " + n.Operator + " " + right + ")"
	if (n.Operator == "!=" || n.Operator == "==") && left != "nil" && right != "nil" {
		return ifPresent(left, ifPresent(right, result))
	}
	return result
}

func (t *translator) notIn(n *ast.BinaryNode) string {
	w := max(typeOf(n.Left), typeOf(n.Right))
	left, right := t.translate(n.Left, w), t.translate(n.Right, w)
	return ifPresent(left, "("+left+" not in "+right+")")
}

// ifPresent makes a test false for an absent field, which is not known to be equal or to differ.
func ifPresent(operand, test string) string {
	if !strings.HasPrefix(operand, "Field[") {
		return test
	}
	return "(" + operand + " != nil and " + test + ")"
}

func isNull(node ast.Node) bool {
	if name, ok := node.(*ast.IdentifierNode); ok {
		return name.Value == "null"
	}
	_, ok := node.(*ast.NilNode)
	return ok
}

// pathOf reads a.b, a["b"] and a[0] as a path. $env["b:1"] spells a first key that is not a word.
func pathOf(node ast.Node) (string, bool) {
	switch n := node.(type) {
	case *ast.IdentifierNode:
		if n.Value == "$env" {
			return "", true
		}
		return n.Value, true
	case *ast.ChainNode:
		return pathOf(n.Node)
	case *ast.MemberNode:
		parent, ok := pathOf(n.Node)
		if parent != "" {
			parent += "."
		}
		switch key := n.Property.(type) {
		case *ast.StringNode:
			return parent + key.Value, ok
		case *ast.IntegerNode:
			return parent + strconv.Itoa(key.Value), ok
		}
	}
	return "", false
}

// typeOf returns what a node gives, where that shows without the payload.
func typeOf(node ast.Node) want {
	switch n := node.(type) {
	case *ast.IntegerNode, *ast.FloatNode:
		return wantNumber
	case *ast.StringNode:
		return wantText
	case *ast.BoolNode:
		return wantBoolean
	case *ast.BuiltinNode:
		if slices.Contains(functions, n.Name) {
			return wantNumber
		}
	case *ast.ArrayNode:
		if len(n.Nodes) > 0 {
			return typeOf(n.Nodes[0])
		}
	case *ast.UnaryNode:
		return numberIf(n.Operator == "-" || n.Operator == "+")
	case *ast.BinaryNode:
		return numberIf(slices.Contains(arithmetic, n.Operator))
	}
	return wantAny
}

func numberIf(number bool) want {
	if number {
		return wantNumber
	}
	return wantBoolean
}

func canBeBoolean(node ast.Node) bool {
	w := typeOf(node)
	return w == wantAny || w == wantBoolean
}
