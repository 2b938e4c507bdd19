/* Porthole for a VM that is written in C. Each declaration stands for one in the C++ headers, which
 * have the full rules. docs/embedding.md walks through examples/c-host.
 *
 *   porthole_host host = {.vm = vm, .walk_stack = walk_stack, .interrupt = interrupt};
 *   porthole_agent* agent = porthole_create(&host, NULL);
 *   if (!porthole_listen(agent, "9229", NULL)) fprintf(stderr, "%s\n", porthole_error());
 *   ...and whenever the VM has been interrupted:
 *   porthole_safepoint(agent);
 *
 * A function that fails returns NULL or false. No exception leaves one, and no callback may leave
 * by longjmp. Calls belong on the VM's thread unless they say otherwise. Text is UTF-8 and is
 * copied. A null pointer to options, or a zero among them, means the default. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Why this thread's latest failed call failed. */
const char* porthole_error(void);

/* Lines and columns count from 1. Script 0 is none. */
typedef struct porthole_location {
  uint32_t script;
  uint32_t line;
  uint32_t column;
} porthole_location;

/* ---- Describing the heap: <porthole/heap_graph.h> ---- */

typedef enum porthole_node_type {
  PORTHOLE_NODE_HIDDEN,
  PORTHOLE_NODE_ARRAY,
  PORTHOLE_NODE_STRING,
  PORTHOLE_NODE_OBJECT,
  PORTHOLE_NODE_CODE,
  PORTHOLE_NODE_CLOSURE,
  PORTHOLE_NODE_REGEXP,
  PORTHOLE_NODE_NUMBER,
  PORTHOLE_NODE_NATIVE,
  PORTHOLE_NODE_SYNTHETIC,
  PORTHOLE_NODE_CONCATENATED_STRING,
  PORTHOLE_NODE_SLICED_STRING,
  PORTHOLE_NODE_SYMBOL,
  PORTHOLE_NODE_BIGINT,
  PORTHOLE_NODE_SHAPE
} porthole_node_type;

/* ELEMENT and HIDDEN edges are labelled by an index, and the others by a name. */
typedef enum porthole_edge_type {
  PORTHOLE_EDGE_VARIABLE,
  PORTHOLE_EDGE_ELEMENT,
  PORTHOLE_EDGE_PROPERTY,
  PORTHOLE_EDGE_INTERNAL,
  PORTHOLE_EDGE_HIDDEN,
  PORTHOLE_EDGE_SHORTCUT,
  PORTHOLE_EDGE_WEAK
} porthole_edge_type;

typedef enum porthole_root_kind {
  PORTHOLE_ROOTS_PROGRAM,
  PORTHOLE_ROOTS_ENGINE
} porthole_root_kind;

typedef struct porthole_graph_request {
  bool edges;
  bool numbers;
  bool internals;
  bool redacted;
} porthole_graph_request;

/* It, and the names and classes that it gives out, last for one call of `describe`. If memory runs
 * out, it ignores the rest, and the snapshot fails. Objects' addresses are multiples of 8. */
typedef struct porthole_graph porthole_graph;

uint32_t porthole_graph_name(porthole_graph* graph, const char* text);
/* A name that came from data, which a redacted snapshot leaves out. */
uint32_t porthole_graph_data(porthole_graph* graph, const char* text, size_t length);
uint32_t porthole_graph_class(porthole_graph* graph, porthole_node_type type, uint32_t name,
                              const porthole_location* definition_or_null);
/* Each of these three starts a node, and the edges that follow leave that node. */
void porthole_graph_object(porthole_graph* graph, const void* object, uint32_t class_id,
                           size_t size);
void porthole_graph_string(porthole_graph* graph, const void* object, const char* text,
                           size_t length, size_t size);
void porthole_graph_roots(porthole_graph* graph, uint32_t name, porthole_root_kind kind);
void porthole_graph_global(porthole_graph* graph, const void* object);
void porthole_graph_edge(porthole_graph* graph, porthole_edge_type type, uint32_t label,
                         const void* target);
void porthole_graph_number(porthole_graph* graph, porthole_edge_type type, uint32_t label,
                           double value);
void porthole_graph_ephemeron(porthole_graph* graph, const void* key, const void* value);

/* ---- Following objects: <porthole/heap.h> ---- */

typedef enum porthole_collection {
  PORTHOLE_COLLECT_MINOR,
  PORTHOLE_COLLECT_FULL
} porthole_collection;

typedef struct porthole_heap_usage {
  size_t used;
  size_t reserved;
  size_t external;
} porthole_heap_usage;

typedef struct porthole_range {
  const void* begin;
  const void* end;
} porthole_range;

typedef struct porthole_observer porthole_observer;

/* Returns the next budget: how many bytes may be allocated before the next report. */
size_t porthole_on_allocation(porthole_observer* observer, const void* object, size_t size);
/* `forward` returns where an object of the condemned ranges is now, or NULL if it died. */
void porthole_on_collection(porthole_observer* observer, porthole_collection collection,
                            const porthole_range* condemned, size_t count,
                            const void* (*forward)(void* context, const void* object),
                            void* context);
void porthole_on_death(porthole_observer* observer, const void* object);
void porthole_on_move(porthole_observer* observer, const void* from, const void* to);
void porthole_on_resize(porthole_observer* observer, const void* object, size_t size);

/* ---- Stacks: <porthole/stack.h> ---- */

typedef struct porthole_function {
  const char* name; /* Null if anonymous. */
  const char* url;  /* An absolute path, or null. */
  porthole_location definition;
} porthole_function;

typedef struct porthole_stack porthole_stack;

/* Keep the id with the function: it lasts as long as the agent. It is 0 if memory ran out. */
uint32_t porthole_stack_function(porthole_stack* stack, const porthole_function* function);
/* `line` is 0 in a built-in. `cache` is null, or a word of the frame that is zeroed when the frame
 * is pushed. Returns false once no more frames are needed. */
bool porthole_stack_frame(porthole_stack* stack, uint32_t function, uint32_t line, uint32_t* cache);

typedef enum porthole_vm_state {
  PORTHOLE_RUNNING,
  PORTHOLE_COLLECTING,
  PORTHOLE_IDLE,
  PORTHOLE_OTHER
} porthole_vm_state;

/* ---- Sources and the Console: <porthole/scripts.h>, <porthole/evaluator.h> ---- */

typedef struct porthole_script {
  const char* url; /* An absolute path, or null. */
  const char* source;
  size_t length;
} porthole_script;

typedef enum porthole_value_type {
  PORTHOLE_UNDEFINED,
  PORTHOLE_NULL,
  PORTHOLE_BOOLEAN,
  PORTHOLE_NUMBER,
  PORTHOLE_BIGINT,
  PORTHOLE_STRING,
  PORTHOLE_SYMBOL,
  PORTHOLE_FUNCTION,
  PORTHOLE_OBJECT
} porthole_value_type;

typedef struct porthole_value {
  porthole_value_type type;
  double number;    /* A number, or a boolean as 0 or 1. */
  const char* text; /* A string's contents, or what to print for an object. */
  size_t length;
  void* handle; /* Optional: makes an object expandable. The agent passes it to `release` once. */
} porthole_value;

typedef struct porthole_properties porthole_properties;

/* Returns false once no more are needed. */
bool porthole_property(porthole_properties* list, const char* name, const porthole_value* value);

/* ---- Machine code: <porthole/code.h> ---- */

typedef enum porthole_code_tier {
  PORTHOLE_TIER_NONE,
  PORTHOLE_TIER_UNOPTIMIZED,
  PORTHOLE_TIER_INTERMEDIATE,
  PORTHOLE_TIER_OPTIMIZED
} porthole_code_tier;

typedef struct porthole_no_frame_range {
  uint32_t begin;
  uint32_t end;
  int32_t return_address_at; /* Negative if it is not known. */
} porthole_no_frame_range;

typedef struct porthole_code_line {
  uint32_t offset;
  uint32_t line;
} porthole_code_line;

typedef struct porthole_code {
  const void* start;
  size_t size;
  porthole_function function;
  const void* function_address;
  porthole_code_tier tier;
  const porthole_no_frame_range* no_frame;
  size_t no_frame_count;
  const porthole_code_line* lines;
  size_t line_count;
} porthole_code;

typedef struct porthole_code_observer porthole_code_observer;

bool porthole_on_code_creation(porthole_code_observer* observer, const porthole_code* code);
void porthole_on_code_move(porthole_code_observer* observer, const void* from, const void* to);
void porthole_on_code_deletion(porthole_code_observer* observer, const void* start);
void porthole_on_function_move(porthole_code_observer* observer, const void* from, const void* to);

/* ---- The host: <porthole/host.h> ---- */

/* Each group is optional, but must be whole. Text that a callback returns must last until the
 * next callback. */
typedef struct porthole_host {
  void* vm; /* The first argument of every callback. */

  porthole_heap_usage (*heap_usage)(void* vm);
  void (*collect)(void* vm, porthole_collection collection);
  void (*describe)(void* vm, const porthole_graph_request* request, porthole_graph* graph);
  /* From now on report to `observer`, or to nobody if it is null. */
  void (*observe)(void* vm, porthole_observer* observer, size_t budget);

  /* Innermost frame first. */
  void (*walk_stack)(void* vm, porthole_stack* stack);

  /* Script ids run from 1 to this. `script` returns false for one that is gone. */
  uint32_t (*last_script)(void* vm);
  bool (*script)(void* vm, uint32_t id, porthole_script* script);

  /* Returns false if the source threw `result`. */
  bool (*evaluate)(void* vm, const char* source, size_t length, porthole_value* result);

  /* For values that have a handle. */
  void (*properties)(void* vm, void* handle, porthole_properties* list);
  void (*release)(void* vm, void* handle);

  /* Called from any thread, to have porthole_safepoint called soon. It must not block. */
  void (*interrupt)(void* vm);

  int sampling_signal;
  void (*list_code)(void* vm, porthole_code_observer* observer);
  void (*observe_code)(void* vm, porthole_code_observer* observer);
} porthole_host;

/* ---- The agent: <porthole/agent.h> ---- */

typedef struct porthole_options {
  const char* title;
  const char* url;
  bool redact_snapshots;
  bool check_host;
  void (*log)(void* vm, const char* line); /* Called on any thread. */
} porthole_options;

typedef enum porthole_discovery {
  PORTHOLE_DISCOVERY_THIS_MACHINE,
  PORTHOLE_DISCOVERY_NOBODY,
  PORTHOLE_DISCOVERY_EVERYONE
} porthole_discovery;

typedef struct porthole_listen_options {
  const char* const* allowed_origins; /* A list that ends with NULL. */
  porthole_discovery discovery;
} porthole_listen_options;

/* The agent owns it. */
typedef struct porthole_endpoint {
  const char* url;
  const char* banner;
} porthole_endpoint;

typedef struct porthole_agent porthole_agent;

porthole_agent* porthole_create(const porthole_host* host, const porthole_options* options);
/* End its recordings and tick log first. Like each function that destroys, it accepts NULL. */
void porthole_destroy(porthole_agent* agent);
const porthole_endpoint* porthole_listen(porthole_agent* agent, const char* address,
                                         const porthole_listen_options* options);
bool porthole_has_clients(porthole_agent* agent);

void porthole_safepoint(porthole_agent* agent);
void porthole_sample_point(porthole_agent* agent);
/* Returns the previous state. */
porthole_vm_state porthole_set_state(porthole_agent* agent, porthole_vm_state state);
void porthole_script_loaded(porthole_agent* agent, uint32_t id);
bool porthole_console_log(porthole_agent* agent, const porthole_value* values, size_t count);

/* These two also return false if porthole_stop_waiting, which is safe on any thread and in a
 * signal handler, breaks them off. */
bool porthole_wait_for_debugger(porthole_agent* agent);
bool porthole_wait_for_disconnect(porthole_agent* agent);
void porthole_stop_waiting(porthole_agent* agent);

/* Marks a call between generated and native code. It must stay in place until it is left. */
typedef struct porthole_crossing {
  void* opaque[3];
} porthole_crossing;

void porthole_crossing_enter(porthole_agent* agent, porthole_crossing* crossing,
                             const void* native_frame);
void porthole_crossing_leave(porthole_crossing* crossing);
uint64_t porthole_dropped_samples(porthole_agent* agent);

/* ---- Files, with no server: <porthole/recording.h>, <porthole/tick_log.h> ---- */

typedef struct porthole_snapshot_options {
  bool numbers;
  bool internals;
  bool redact;
} porthole_snapshot_options;

typedef struct porthole_sampling_options {
  double interval;
  uint32_t stack_depth;
  bool include_freed_by_minor;
  bool include_freed_by_full;
} porthole_sampling_options;

typedef struct porthole_recording porthole_recording;

bool porthole_save_snapshot(porthole_agent* agent, const char* path,
                            const porthole_snapshot_options* options);
porthole_recording* porthole_record_allocations(porthole_agent* agent,
                                                const porthole_snapshot_options* options);
porthole_recording* porthole_record_heap_samples(porthole_agent* agent,
                                                 const porthole_sampling_options* options);
porthole_recording* porthole_record_cpu(porthole_agent* agent, uint32_t interval_us);
/* Saves what has been recorded so far, and goes on. */
bool porthole_recording_save(porthole_recording* recording, const char* path);
void porthole_recording_destroy(porthole_recording* recording);

typedef struct porthole_tick_log_options {
  uint32_t interval_us;
  bool producers;
  double producer_interval;
} porthole_tick_log_options;

typedef struct porthole_tick_log porthole_tick_log;

/* The log is not compressed. */
porthole_tick_log* porthole_log_ticks(porthole_agent* agent, const char* path,
                                      const porthole_tick_log_options* options);
bool porthole_tick_log_producers(porthole_tick_log* log);
/* Destroys the log, whether it could be written or not. */
bool porthole_tick_log_stop(porthole_tick_log* log);

/* ---- A transport of the host's own, from any thread: <porthole/connection.h> ---- */

typedef struct porthole_connection porthole_connection;

/* `on_output` is called, on any thread, when porthole_connection_next has more after returning
 * NULL, and when the agent ends the connection. */
porthole_connection* porthole_connect(porthole_agent* agent, void (*on_output)(void* context),
                                      void* context);
bool porthole_connection_receive(porthole_connection* connection, const char* message,
                                 size_t length);
/* The next message for the client, or NULL. It ends in a zero byte, and lasts until the next call.
 * Call this and the following function from one thread at a time. */
const char* porthole_connection_next(porthole_connection* connection, size_t* length_or_null);
/* NULL while the connection is open. */
const char* porthole_connection_end_reason(porthole_connection* connection);
void porthole_connection_destroy(porthole_connection* connection);

#ifdef __cplusplus
}
#endif
