; No action predicates here: a step is an operator with all its arguments.
(define (domain greenhouse)
  (:requirements :adl)
  (:types seed pot)
  (:predicates (full) (loose ?s - seed) (vacant ?p - pot) (in ?s - seed ?p - pot) (sprouted ?s - seed))

  (:action fill :parameters () :precondition (not (full)) :effect (full))

  (:action sow
    :parameters (?s - seed ?p - pot)
    :precondition (and (loose ?s) (vacant ?p))
    :effect (and (in ?s ?p) (not (loose ?s)) (not (vacant ?p))))

  (:action water
    :parameters (?p - pot)
    :precondition (full)
    :effect (and (not (full)) (forall (?s - seed) (when (in ?s ?p) (sprouted ?s))))))
