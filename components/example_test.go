package components_test

import (
	"fmt"
	"time"

	"github.com/netlerp/netlerp/components"
	"github.com/netlerp/netlerp/components/blend"
)

func ExampleInterpolationBuffer() {
	var x components.InterpolationBuffer[float64]
	x.Insert(components.Sample[float64]{Time: 0, State: 10})
	x.Insert(components.Sample[float64]{Time: 50 * time.Millisecond, State: 20})

	fmt.Println(x.At(20*time.Millisecond, blend.Float))
	fmt.Println(x.At(70*time.Millisecond, blend.Float))
	fmt.Println(x.Extrapolate(70*time.Millisecond, blend.Float))
	// Output:
	// 14 blended
	// 20 held
	// 24 extrapolated
}
