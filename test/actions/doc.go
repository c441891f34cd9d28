// Package actions tests Nav2's actions on the whole stack in virtual time, and judges them from the truth.
package actions
