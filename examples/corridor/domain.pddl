; Agents walk between adjacent positions. A position holds one agent at most.
(define (domain corridor)
  (:requirements :strips :typing :negative-preconditions)
  (:types agent pos)
  (:predicates
    (at ?a - agent ?p - pos)
    (adjacent ?from ?to - pos)
    (occupied ?p - pos))

  (:action move
    :parameters (?a - agent ?from ?to - pos)
    :precondition (and (at ?a ?from) (adjacent ?from ?to) (not (occupied ?to)))
    :effect (and (at ?a ?to) (occupied ?to)
                 (not (at ?a ?from)) (not (occupied ?from)))))
