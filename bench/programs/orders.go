// Encodes, decodes and sorts orders, for the seconds in its argument.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"sort"
	"time"
)

type Order struct {
	Customer string
	Cents    int
}

func roundTrip(orders []Order) (decoded []Order) {
	text, err := json.Marshal(orders)
	if err != nil || json.Unmarshal(text, &decoded) != nil {
		panic("the orders did not survive")
	}
	return decoded
}

func main() {
	duration, _ := time.ParseDuration(os.Args[1] + "s")
	for start := time.Now(); time.Since(start) < duration; {
		var orders []Order
		for i := 0; i < 5000; i++ {
			orders = append(orders, Order{fmt.Sprintf("customer %d", i*i%997), i})
		}
		orders = roundTrip(orders)
		sort.Slice(orders, func(a, b int) bool { return orders[a].Customer < orders[b].Customer })
	}
}
