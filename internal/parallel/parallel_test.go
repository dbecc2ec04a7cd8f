package parallel

import (
	"bytes"
	"fmt"
	"slices"
	"testing"
)

func TestMapKeepsTheOrder(t *testing.T) {
	items := make([]int, 1001)
	for i := range items {
		items[i] = i
	}
	if got := Map(items, func(i int) int { return i }); !slices.Equal(got, items) {
		t.Errorf("got %v", got)
	}
}

func TestTryMapReturnsTheFirstErrorInOrder(t *testing.T) {
	_, err := TryMap([]int{1, 2, 3}, func(i int) (int, error) { return 0, fmt.Errorf("item %d", i) })
	if fmt.Sprint(err) != "item 1" {
		t.Errorf("got %v", err)
	}
}

func panicInWorker(int) { panic("boom") }

func TestAPanicReachesTheCallerWithItsStack(t *testing.T) {
	defer func() {
		p, ok := recover().(*Panic)
		if !ok || p.Error() != "boom" || !bytes.Contains(p.Stack(), []byte("panicInWorker")) {
			t.Errorf("recovered %v", p)
		}
	}()
	Each([]int{1}, func(int) { Each([]int{1}, panicInWorker) })
}
