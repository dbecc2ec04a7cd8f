package load_test

import (
	"context"
	"fmt"
	"log"

	"github.com/protodiff/protodiff/load"
)

func ExampleInput() {
	schema, err := load.Input(context.Background(), "../fixtures/shop/new", load.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range schema.Files {
		fmt.Println(file.Path(), "has", file.Messages().Len(), "messages")
	}
	// Output:
	// shop/v1/order.proto has 3 messages
	// shop/v1/orders_service.proto has 5 messages
}

func ExamplePair() {
	before, after, err := load.Pair(context.Background(), "../fixtures/shop/old", "../fixtures/shop/new", load.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(before.Path("shop/v1/order.proto"))
	fmt.Println(after.Path("shop/v1/order.proto"))
	// Output:
	// ../fixtures/shop/old/shop/v1/order.proto
	// ../fixtures/shop/new/shop/v1/order.proto
}
