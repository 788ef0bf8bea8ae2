; One hand stacks blocks on a table. The space grows more than tenfold with each block.
(define (domain blocks)
  (:requirements :strips :typing)
  (:types block)
  (:predicates (on ?upper ?lower - block) (on-table ?b - block) (clear ?b - block)
               (holding ?b - block) (hand-empty))

  (:action take
    :parameters (?b - block)
    :precondition (and (hand-empty) (clear ?b) (on-table ?b))
    :effect (and (holding ?b) (not (hand-empty)) (not (clear ?b)) (not (on-table ?b))))

  (:action drop
    :parameters (?b - block)
    :precondition (holding ?b)
    :effect (and (hand-empty) (clear ?b) (on-table ?b) (not (holding ?b))))

  (:action lift
    :parameters (?b ?from - block)
    :precondition (and (hand-empty) (clear ?b) (on ?b ?from))
    :effect (and (holding ?b) (clear ?from)
                 (not (hand-empty)) (not (clear ?b)) (not (on ?b ?from))))

  (:action place
    :parameters (?b ?onto - block)
    :precondition (and (holding ?b) (clear ?onto))
    :effect (and (hand-empty) (clear ?b) (on ?b ?onto)
                 (not (holding ?b)) (not (clear ?onto)))))
