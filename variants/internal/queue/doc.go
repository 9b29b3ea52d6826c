// Package queue holds the FIFO queues that the BFS variants compare.
//
// They are separate concrete types with no interface between them. A queue
// passed as an interface, or as a type parameter, is called indirectly, and
// that call would cost as much as the difference being measured. All hold
// int32 values and start empty, with nothing preallocated.
package queue
