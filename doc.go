// Package netlerp makes remote players move smoothly in Ebitengine games.
// It has no code of its own. Start with
//
//   - [github.com/netlerp/netlerp/netclient], which takes snapshots and keeps the timeline;
//   - [github.com/netlerp/netlerp/systems], which draws them into a store or an ECS world;
//   - [github.com/netlerp/netlerp/components], the buffer that each entity carries.
//
// Packages netserver, online and transport are optional. The README and the
// docs folder are the manual.
package netlerp
