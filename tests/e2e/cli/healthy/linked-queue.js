// A queue whose head is dropped as fast as its tail grows.
const queue = { head: { next: null }, tail: null, length: 1 };
queue.tail = queue.head;

function round() {
  queue.tail = queue.tail.next = { next: null };
  if (queue.length < 300) queue.length++;
  else queue.head = queue.head.next;
}
