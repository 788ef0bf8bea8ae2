; A window that opens and shuts, and can be broken for good.
(define (domain window)
  (:requirements :strips)
  (:predicates (shut) (open) (broken))
  (:action lift :parameters () :precondition (shut) :effect (and (open) (not (shut))))
  (:action lower :parameters () :precondition (open) :effect (and (shut) (not (open))))
  (:action slam :parameters () :precondition (open) :effect (and (broken) (not (open)))))
