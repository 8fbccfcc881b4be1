#!/bin/sh
cutor check scale
