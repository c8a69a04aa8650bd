// Package scene declares the ID type, below every package that uses it.
// api/netlerp.export knows the type by this import path, so it must stay here.
package scene

// ID is netclient.ID.
type ID uint64
