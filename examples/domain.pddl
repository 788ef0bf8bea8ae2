; An attack graph: each action is one step that an intruder can take.
; Nothing is ever lost, and a step can be repeated, so the graph has self-loops.
(define (domain intrusion)
  (:requirements :strips :typing)
  (:types host service)
  (:predicates
    (exposed ?h - host ?s - service)               ; the internet can reach this service
    (allowed ?from ?to - host ?s - service)        ; the firewall lets this traffic pass
    (vulnerable ?h - host ?s - service)
    (access ?h - host ?s - service)                ; the intruder can talk to this service
    (runs-code ?h - host))                         ; the intruder controls this host

  (:action connect
    :parameters (?h - host ?s - service)
    :precondition (exposed ?h ?s)
    :effect (access ?h ?s))

  (:action pivot
    :parameters (?from ?to - host ?s - service)
    :precondition (and (runs-code ?from) (allowed ?from ?to ?s))
    :effect (access ?to ?s))

  (:action exploit
    :parameters (?h - host ?s - service)
    :precondition (and (access ?h ?s) (vulnerable ?h ?s))
    :effect (runs-code ?h)))
