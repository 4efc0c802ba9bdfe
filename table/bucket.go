package table

// Bucket is a size class of tables.
type Bucket string

// Buckets lists the size classes from small to large.
var Buckets = []Bucket{"<=20", "21-50", "51-100", ">100"}

// BucketOf classes a table by its true cell count: empty cells included, a spanning cell once.
func BucketOf(cells int) Bucket {
	for i, largest := range []int{20, 50, 100} {
		if cells <= largest {
			return Buckets[i]
		}
	}
	return Buckets[3]
}
